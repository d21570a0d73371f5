"""Kernels that number a cluster's terms and bigrams, and index them by sentence and article."""

from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, HashArray, IntArray, RaggedArray, factorize_keys
from nutgraf.numeric.kernels import kernel
from nutgraf.text.lexicon import STOP, WORD, FlagArray, LexiconEntries


class Bigrams(NamedTuple):
    """The stemmed bigrams of a cluster, numbered by first appearance."""

    rows: RaggedArray  # each sentence's bigram ids, in order, without those made of two stop words
    first: IntArray  # by bigram id: its two terms
    second: IntArray


@kernel
def number_terms(entries: LexiconEntries) -> tuple[IntArray, IntArray, HashArray, BoolArray]:
    """Return the term of each token type of `entries`; and by term its first type, its key and its stop flag."""
    type_terms, term_types = factorize_keys(entries.stem_keys)
    term_keys, is_stop_term = np.empty(len(term_types), np.uint64), np.ones(len(term_types), np.bool_)
    for type_id, term in enumerate(type_terms):
        term_keys[term] = entries.stem_keys[type_id]
        is_stop_term[term] &= entries.flags[type_id] & (WORD | STOP) != WORD
    return type_terms, term_types, term_keys, is_stop_term


@kernel
def index_words(
    type_ids: IntArray, flags: FlagArray, type_terms: IntArray, sentence_offsets: IntArray, title_offsets: IntArray
) -> tuple[IntArray, IntArray, IntArray, IntArray]:
    """Return the token index and the term of each word, and `sentence_offsets` and `title_offsets` in words.

    `type_ids` and `flags` are indexed by token, and the offsets are in tokens. The titles follow the sentences.
    """
    word_tokens, terms = np.empty(len(flags) + 1, np.int64), np.empty(len(flags) + 1, np.int32)
    offsets = np.empty(len(sentence_offsets) + len(title_offsets), np.int64)
    token = word_count = 0
    for i in range(len(offsets)):
        end = sentence_offsets[i] if i < len(sentence_offsets) else title_offsets[i - len(sentence_offsets)]
        while token < end:
            word_tokens[word_count], terms[word_count] = token, type_terms[type_ids[token]]
            word_count, token = word_count + (flags[token] & WORD != 0), token + 1
        offsets[i] = word_count
    return (
        word_tokens[:word_count],
        terms[:word_count],
        offsets[: len(sentence_offsets)],
        offsets[len(sentence_offsets) :],
    )


@kernel
def index_articles(sentence_offsets: IntArray, part_offsets: IntArray) -> tuple[IntArray, IntArray, IntArray]:
    """Return the articles' `part_offsets` in sentences, and each sentence's article and position in it."""
    article_offsets = np.zeros(len(part_offsets), np.int64)
    articles, positions = np.empty(len(sentence_offsets) - 1, np.int64), np.empty(len(sentence_offsets) - 1, np.int64)
    sentence = 0
    for article in range(len(part_offsets) - 1):
        while sentence_offsets[sentence] < part_offsets[article + 1]:
            articles[sentence], positions[sentence] = article, sentence - article_offsets[article]
            sentence += 1
        article_offsets[article + 1] = sentence
    return article_offsets, articles, positions


@kernel
def count_preceding(is_counted: BoolArray, positions: IntArray) -> IntArray:
    """Return, by sentence, the number before it in its article that `is_counted` marks; `positions` restart at 0."""
    counts = np.zeros(len(positions), np.int64)
    for sentence in range(1, len(counts)):
        counts[sentence] = counts[sentence - 1] + is_counted[sentence - 1] if positions[sentence] else 0
    return counts


@kernel
def number_bigrams(
    terms: IntArray, offsets: IntArray, word_tokens: IntArray, flags: FlagArray
) -> tuple[IntArray, IntArray, IntArray, IntArray]:
    """Return the values and offsets of `Bigrams.rows`, then its other fields, for the sentences (`terms`, `offsets`).

    `word_tokens` is indexed by word and `flags` by token.
    """
    keys, row_offsets, count = np.empty(len(terms) + 1, np.uint64), np.zeros(len(offsets), np.int64), 0
    for row in range(len(offsets) - 1):
        for word in range(offsets[row] + 1, offsets[row + 1]):
            keys[count] = np.int64(terms[word - 1]) << 32 | terms[word]
            count += flags[word_tokens[word - 1]] & flags[word_tokens[word]] & STOP == 0
        row_offsets[row + 1] = count
    ids, first_indices = factorize_keys(keys[:count])
    first, second = np.empty(len(first_indices), np.int32), np.empty(len(first_indices), np.int32)
    for bigram, index in enumerate(first_indices):
        first[bigram], second[bigram] = keys[index] >> np.uint64(32), keys[index] & np.uint64(0xFFFFFFFF)
    return ids, row_offsets, first, second


@kernel
def combine_cue_bits(
    terms: IntArray, offsets: IntArray, term_keys: HashArray, cue_keys: HashArray, cue_bits: IntArray
) -> IntArray:
    """Return, by row of (`terms`, `offsets`), the union of the `cue_bits` whose `cue_keys` are in its `term_keys`."""
    term_bits, row_bits = np.zeros(len(term_keys), np.uint8), np.zeros(len(offsets) - 1, np.int64)
    has_low_bits = np.zeros(1024, np.bool_)  # a filter that spares most terms the comparisons
    for key in cue_keys:
        has_low_bits[key & np.uint64(1023)] = True
    for term, key in enumerate(term_keys):
        for cue in range(len(cue_keys) if has_low_bits[key & np.uint64(1023)] else 0):
            term_bits[term] |= cue_bits[cue] * (key == cue_keys[cue])
    for row in range(len(row_bits)):
        bits = 0
        for i in range(offsets[row], offsets[row + 1]):
            bits |= term_bits[terms[i]]
        row_bits[row] = bits
    return row_bits


@kernel
def find_sparse_articles(
    terms: IntArray, offsets: IntArray, article_offsets: IntArray, is_stop_term: BoolArray
) -> IntArray:
    """Return the articles with under half the highest density of stop terms in the sentences (`terms`, `offsets`)."""
    densities, highest = np.zeros(len(article_offsets) - 1), 0.0
    for article in range(len(densities)):
        start, end, count = offsets[article_offsets[article]], offsets[article_offsets[article + 1]], 0
        for word in range(start, end):
            count += is_stop_term[terms[word]]
        densities[article] = count / max(end - start, 1)
        highest = max(highest, densities[article])
    return (densities < highest / 2).nonzero()[0]
