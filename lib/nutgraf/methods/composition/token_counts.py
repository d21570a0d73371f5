"""Counts of the kinds of token in a candidate that bear on whether it can be printed."""

import numpy as np

from nutgraf.methods.learned.candidates import CandidateSet
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster
from nutgraf.text.lexicon import LOWER, UPPER, LexiconEntries, hash_string
from nutgraf.text.sentences import Sentences
from nutgraf.text.tokens import ByteArray

# The tags that are counted outside quotations, and then the other columns.
_COUNTED_TAGS = ["hH", "I", "?", "F", "S", "VX", "N", "9", "D", "TB", "bc", "a", "P", ";_(*", "!", "M"]
FUTURE_COUNT, WEEKDAY_COUNT, PERIOD_COUNT = 3, 8, 12
TOKEN_COLUMN_COUNT = len(_COUNTED_TAGS) + 8
(
    QUOTED_FRACTION, STARTS_QUOTED, RELATIVE_DAY_COUNT, HERE_COUNT, SPLIT_HYPHEN_COUNT, DOUBLED_WORD_COUNT,
    STARTS_IN_CAPITALS, HAS_LABEL,
) = range(len(_COUNTED_TAGS), TOKEN_COLUMN_COUNT)  # fmt: skip
_COLUMN_BY_TAG = np.full(128, -1)
for _column, _tags in enumerate(_COUNTED_TAGS):
    _COLUMN_BY_TAG[list(_tags.encode())] = _column
_RELATIVE_DAY_KEYS = tuple(np.uint64(hash_string(word)) for word in ("yesterday", "today", "tomorrow", "tonight"))
_HERE_KEY = np.uint64(hash_string("here"))
_HYPHEN, _COLON, _DEFINITE, _INDEFINITE, _POSSESSIVE, _AUXILIARY, _THAT = map(ord, "-;taHXk")
_MAX_LABEL_TOKENS = 5  # "Why it matters:"


def count_tokens(cluster: Cluster, candidates: CandidateSet) -> FloatArray:
    """Return a row of TOKEN_COLUMN_COUNT counts for each of the `candidates` of `cluster`, without a cut weekday."""
    tokens, sentences = cluster.tokens, candidates.sentences
    counts = _count_tokens(
        tokens.type_ids, tokens.separator_types, cluster.lexicon_entries, cluster.sentences, sentences
    )
    for row, cuts in enumerate(candidates.cuts):
        for cut in cuts:
            counts[row, WEEKDAY_COUNT] -= cluster.get_tags(sentences.item(row)).count("D", *cut)
    return counts


@kernel
def _count_tokens(
    type_ids: IntArray,
    separator_types: ByteArray,
    entries: LexiconEntries,
    sentences: Sentences,
    sentence_indices: IntArray,
) -> FloatArray:
    """Return a row of counts for each of `sentence_indices`. The first two arrays are indexed by token."""
    counts = np.zeros((len(sentence_indices), TOKEN_COLUMN_COUNT), np.float32)
    for row, sentence in enumerate(sentence_indices):
        start, end, previous_tag = sentences.offsets[sentence], sentences.offsets[sentence + 1], 0
        counts[row, STARTS_QUOTED] = sentences.quote_states[start] != 0
        for token in range(start, end):
            type_id = type_ids[token]
            tag, key = entries.tags[type_id], entries.stem_keys[type_id]
            if tag == _HYPHEN and token + 1 < end:  # "tsunami- affected"
                counts[row, SPLIT_HYPHEN_COUNT] += separator_types[token] != separator_types[token + 1]
            if token > start and entries.flags[type_id] & LOWER:  # "a a", "the their", but not "had had"
                is_same_word = type_id == type_ids[token - 1] and tag != _AUXILIARY and tag != _THAT
                is_second_article = previous_tag == _DEFINITE and tag in (_INDEFINITE, _POSSESSIVE)
                counts[row, DOUBLED_WORD_COUNT] += is_same_word or is_second_article
            previous_tag = tag
            if sentences.quote_states[token]:
                counts[row, QUOTED_FRACTION] += 1 / (end - start)
                continue
            if _COLUMN_BY_TAG[tag] >= 0:
                counts[row, _COLUMN_BY_TAG[tag]] += 1
            counts[row, HERE_COUNT] += key == _HERE_KEY  # the dateline is not printed
            counts[row, RELATIVE_DAY_COUNT] += key in _RELATIVE_DAY_KEYS
            if token <= start + _MAX_LABEL_TOKENS:
                counts[row, HAS_LABEL] += tag == _COLON
                counts[row, STARTS_IN_CAPITALS] += token <= start + 2 and entries.flags[type_id] & UPPER != 0
    return counts
