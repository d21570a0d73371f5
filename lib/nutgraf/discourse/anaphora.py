"""A linear classifier of the words that need an antecedent: "he", "also", "the deal", a bare surname.

Its hashed features describe a token, its neighbours and its earlier mentions in the article. Its output also depends on
the summary so far, so a token gets one weight sum for each column below.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from nutgraf.numeric.arrays import HASH_MULTIPLIER, BoolArray, FloatArray, HashArray, IntArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.numeric.package_data import resolve_package_file
from nutgraf.text.cluster import Cluster
from nutgraf.text.tokens import ByteArray

MODEL_FILE = resolve_package_file("discourse/anaphora_model.npz")
FORMAT_VERSION = 1
# What precedes a sentence in a summary: a part of its article other than its predecessor, nothing, its predecessor, or
# another article. A logit sums the first column, its context's, and MENTIONED if the summary has the token's term.
SAME_ARTICLE, START, PREDECESSOR, OTHER_ARTICLE, MENTIONED = range(5)
CONTEXT_COUNT, COLUMN_COUNT = 4, 5
HASH_BITS = 16
FEATURES_PER_TOKEN = 10
WEIGHT_SCALE = 1 / 32

_MIN_LOGIT = -5.0  # a token below this in every context is omitted
_MAX_LOGIT = 512  # in units of WEIGHT_SCALE; a table is quicker than the logarithms
_HAZARDS = np.logaddexp(0, np.arange(-_MAX_LOGIT, _MAX_LOGIT + 1) * WEIGHT_SCALE).astype(np.float32)
_NAME, _WORD, _DOT, _COMMA = map(ord, "Nw.,")
_SKIPPED, _CONTENT, _MODIFIER, _ARTICLE, _DEMONSTRATIVE, _VERB, _FUNCTION_WORD = range(7)
_ROLE_BY_TAG = np.full(128, _SKIPPED, np.uint8)
for _role, _tags in enumerate(("wN9gPm", "-", "at", "TkH", "XFVS", "hiIBcb&ls"), _CONTENT):
    _ROLE_BY_TAG[list(_tags.encode())] = _role


class Anaphors(NamedTuple):
    """The tokens that may need an antecedent: a ragged array with one row per requested sentence."""

    terms: IntArray
    hazards: FloatArray  # -log(probability that the token does not dangle), by (token, context, 1 if mentioned)
    offsets: IntArray


def find_anaphors(cluster: Cluster, sentence_indices: IntArray, is_body_text: BoolArray) -> Anaphors:
    """Return the anaphors of the sentences of `cluster` at the ascending `sentence_indices`.

    Only sentences marked in `is_body_text`, which is indexed by sentence, can introduce a term.
    """
    features = extract_features(cluster, sentence_indices, is_body_text, cluster.language.code == "en")
    return score_tokens(cluster, *features, _load_weights())


def extract_features(
    cluster: Cluster, sentence_indices: IntArray, is_body_text: BoolArray, uses_stems: bool
) -> tuple[IntArray, IntArray, IntArray]:
    """Return the indices of the tokens that can be anaphors, their feature ids, and offsets into both by sentence.

    Without `uses_stems`, as for other languages, features describe only tags. See `find_anaphors` for the rest.
    """
    entries, sentences = cluster.lexicon_entries, cluster.sentences
    stem_keys = entries.stem_keys if uses_stems else np.zeros_like(entries.stem_keys)
    return _hash_features(
        cluster.tokens.type_ids, cluster.type_terms, entries.tags, stem_keys, cluster.term_article_counts,
        len(cluster.articles), sentences.quote_states, sentences.offsets, cluster.position, is_body_text,
        sentence_indices,
    )  # fmt: skip


def score_tokens(
    cluster: Cluster, token_indices: IntArray, feature_ids: IntArray, offsets: IntArray, weights: IntArray
) -> Anaphors:
    """Return the anaphors among a result of `extract_features` for `cluster`, under `weights[feature, column]`."""
    arrays = cluster.tokens.type_ids, cluster.type_terms
    return Anaphors(*_compute_hazards(*arrays, token_indices, feature_ids, offsets, weights))


@cache
def _load_weights() -> IntArray:
    """Return the packaged weights by (feature, column), in units of WEIGHT_SCALE."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        return arrays["weights"]


@kernel
def _compute_hazards(
    type_ids: IntArray,
    type_terms: IntArray,
    token_indices: IntArray,
    feature_ids: IntArray,
    offsets: IntArray,
    weights: IntArray,
) -> tuple[IntArray, FloatArray, IntArray]:
    """Return the fields of Anaphors for the arguments of `score_tokens`."""
    terms, hazards = np.empty(len(feature_ids), np.int32), np.empty((len(feature_ids), CONTEXT_COUNT, 2), np.float32)
    kept_offsets, sums, count = np.zeros(len(offsets), np.int64), np.empty(COLUMN_COUNT, np.int32), 0
    for row in range(len(offsets) - 1):
        for i in range(offsets[row], offsets[row + 1]):
            sums[:] = 0
            for feature in range(FEATURES_PER_TOKEN):
                feature_id = feature_ids[i, feature]
                for column in range(COLUMN_COUNT):
                    sums[column] += weights[feature_id, column]
            if (sums[0] + max(0, sums[START], sums[OTHER_ARTICLE])) * WEIGHT_SCALE < _MIN_LOGIT:
                continue
            terms[count] = type_terms[type_ids[token_indices[i]]]
            for context in range(CONTEXT_COUNT):
                logit = sums[0] + sums[context] * (context > 0)
                hazards[count, context, 0] = _HAZARDS[min(max(logit + _MAX_LOGIT, 0), 2 * _MAX_LOGIT)]
                hazards[count, context, 1] = _HAZARDS[min(max(logit + sums[MENTIONED] + _MAX_LOGIT, 0), 2 * _MAX_LOGIT)]
            count += 1
        kept_offsets[row + 1] = count
    return terms[:count], hazards[:count], kept_offsets


@no_alloc_kernel
def _hash_feature(template: int, key: np.uint64, code: Any) -> int:
    """Return the feature id, of HASH_BITS bits, for the number `template`, a stem's `key` or 0, and the bits `code`."""
    mixed = (key + np.uint64(code << 4 | template)) * HASH_MULTIPLIER
    return np.int32((mixed ^ mixed >> np.uint64(32)) * HASH_MULTIPLIER >> np.uint64(64 - HASH_BITS))  # type: ignore[return-value]


@kernel
def _hash_features(
    type_ids: IntArray,
    type_terms: IntArray,
    type_tags: ByteArray,
    stem_keys: HashArray,
    term_article_counts: IntArray,
    article_count: int,
    quote_states: ByteArray,
    token_offsets: IntArray,
    positions: IntArray,
    is_body_text: BoolArray,
    sentence_indices: IntArray,
) -> tuple[IntArray, IntArray, IntArray]:
    """Return the result of `extract_features`.

    `type_ids` and `quote_states` are indexed by token, the three arrays after `type_ids` by token type, and
    `token_offsets`, `positions` (in the article) and `is_body_text` by sentence.
    """
    capacity, term_count = 0, len(term_article_counts)
    for sentence in sentence_indices:
        capacity += token_offsets[sentence + 1] - token_offsets[sentence]
    token_indices, ids = np.empty(capacity, np.int32), np.empty((capacity, FEATURES_PER_TOKEN), np.int32)
    offsets = np.zeros(len(sentence_indices) + 1, np.int64)
    # By term: its latest sentence, and in that article its mention count and the tag before its first mention.
    last_sentences, mention_counts = np.full(term_count, -1, np.int32), np.zeros(term_count, np.int32)
    introductions = np.zeros(term_count, np.uint8)
    name_roles = np.zeros(term_count, np.uint8)  # anywhere in the cluster: 1 if it ends a full name, 2 after "the"
    for token in range(2, len(type_ids) - 1):
        if type_tags[type_ids[token]] == _NAME and type_tags[type_ids[token + 1]] != _NAME:
            previous_tag, second_tag = type_tags[type_ids[token - 1]], type_tags[type_ids[token - 2]]
            is_definite = _ROLE_BY_TAG[second_tag if previous_tag == _NAME else previous_tag] == _ARTICLE
            name_roles[type_terms[type_ids[token]]] |= 2 if is_definite else previous_tag == _NAME
    count, next_sentence, zero = 0, 0, np.uint64(0)
    for row, requested in enumerate(sentence_indices):
        article_start = requested - positions[requested]
        for sentence in range(max(next_sentence, article_start), requested + 1):
            if sentence != requested and not is_body_text[sentence]:
                continue
            start, end = token_offsets[sentence], token_offsets[sentence + 1]
            previous_tag = second_tag = determiner = phrase_size = 0
            seen = 0  # a bit each for an earlier name, word, verb and comma in the sentence
            previous_key = zero
            for token in range(start, end):
                type_id = type_ids[token]
                term, tag, key = type_terms[type_id], np.int64(type_tags[type_id]), stem_keys[type_id]
                role = _ROLE_BY_TAG[tag]
                if last_sentences[term] < article_start:
                    mention_counts[term] = 0
                    introductions[term] = second_tag if previous_tag == _DOT else previous_tag
                if sentence == requested and role in (_CONTENT, _DEMONSTRATIVE, _FUNCTION_WORD):
                    next_type = type_ids[min(token + 1, end - 1)]
                    next_tag, is_name = np.int64(type_tags[next_type]), tag == _NAME
                    distance = min(sentence - last_sentences[term], 2) if mention_counts[term] else 3
                    is_head = _ROLE_BY_TAG[next_tag] not in (_CONTENT, _MODIFIER) or (next_tag == _NAME) != is_name
                    phrase = (tag << 8 | determiner) << 1 | is_head
                    mention = phrase << 2 | distance
                    token_position = min(token - start, 3) + (token - start > 7)
                    name_form = name_roles[term] << 1 | (previous_tag == _NAME) if is_name else 0
                    spread = min(term_article_counts[term], 2) + (2 * term_article_counts[term] > article_count)
                    own_key = key if role != _CONTENT else np.uint64(tag)
                    features = ids[count]
                    features[0] = _hash_feature(0, zero, 0)
                    features[1] = _hash_feature(1, zero, mention << 3 | name_form)
                    features[2] = _hash_feature(2, key, phrase)
                    features[3] = _hash_feature(3, key, 0)
                    features[4] = _hash_feature(4, own_key, previous_tag << 8 | next_tag)
                    features[5] = _hash_feature(5, own_key, ((phrase << 3 | token_position) << 4 | seen))
                    features[6] = _hash_feature(6, stem_keys[next_type] if next_tag != _NAME else zero, phrase)
                    features[7] = _hash_feature(7, previous_key, tag << 1 | is_head)
                    introduction = introductions[term] if mention_counts[term] else 0
                    features[8] = _hash_feature(
                        8, zero, (phrase << 8 | introduction) << 2 | min(mention_counts[term], 3)
                    )
                    situation = (spread << 2 | min(phrase_size, 3)) << 1 | (quote_states[token] != 0)
                    features[9] = _hash_feature(9, zero, (phrase << 5 | situation) << 1 | (positions[sentence] == 0))
                    token_indices[count] = token
                    count += 1
                last_sentences[term] = sentence
                mention_counts[term] += 1
                if role in (_ARTICLE, _DEMONSTRATIVE):
                    determiner, phrase_size = int(tag), 0
                elif role in (_CONTENT, _MODIFIER) or (determiner and not phrase_size):
                    phrase_size += 1
                else:
                    determiner = phrase_size = 0
                seen |= (tag == _NAME) | (tag == _WORD) << 1 | (role == _VERB) << 2 | (tag == _COMMA) << 3
                previous_tag, second_tag, previous_key = int(tag), previous_tag, key if tag != _NAME else zero
        next_sentence, offsets[row + 1] = requested + 1, count
    return token_indices[:count], ids[:count], offsets
