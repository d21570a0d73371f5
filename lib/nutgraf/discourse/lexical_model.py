"""Linear classifiers of an English sentence's wording, over hashed word and tag n-grams.

Names and numbers are replaced by their tags, so the model holds no text and learns style rather than subject.
"""

from functools import cache

import numpy as np

from nutgraf.numeric.arrays import HASH_MULTIPLIER, FloatArray, HashArray, IntArray, RaggedArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.numeric.package_data import resolve_package_file
from nutgraf.text.cluster import Cluster
from nutgraf.text.tokens import ByteArray

MODEL_FILE = resolve_package_file("discourse/lexical_model.npz")
FORMAT_VERSION = 1
# The columns of `score_sentences`. ARTICLE_LEAD and OPINION are trained on an unlabelled archive, and the last two on
# the faults that readers found in summaries: a misleading or broken sentence, and a tangent or a weak opener.
UNPRINTABLE, DEPENDENT, SELF_CONTAINED, RELEVANT, ARTICLE_LEAD, OPINION, MISLEADING, PERIPHERAL = range(8)
OUTPUT_COUNT = 8
WEIGHT_SCALE = 1 / 64
HASH_BITS = 17
BOUNDARY_FEATURE_COUNT = 10  # the first features of a sentence, which describe its start and end
NGRAM_VALUE = 2.0  # divided by the square root of a sentence's n-gram count

_NAME, _NUMBER, _WORD = map(ord, "N9w")


def score_sentences(cluster: Cluster, sentence_indices: IntArray) -> FloatArray:
    """Return logits indexed by (element of `sentence_indices`, output column); all 0 unless `cluster` is English."""
    if cluster.language.code != "en":
        return np.zeros((len(sentence_indices), OUTPUT_COUNT), np.float32)
    return apply_weights(*extract_features(cluster, sentence_indices), _load_weights())


def extract_features(cluster: Cluster, sentence_indices: IntArray) -> RaggedArray:
    """Return the feature ids of the sentences of `cluster` at `sentence_indices`, one row each."""
    entries, sentences = cluster.lexicon_entries, cluster.sentences
    arrays = cluster.tokens.type_ids, entries.stem_keys, entries.tags, sentences.quote_states, sentences.offsets
    return RaggedArray(*_hash_features(*arrays, sentence_indices.astype(np.int64, copy=False)))


@cache
def _load_weights() -> IntArray:
    """Return the packaged weights by (feature, output), in units of WEIGHT_SCALE."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        return arrays["weights"]


@kernel
def apply_weights(feature_ids: IntArray, offsets: IntArray, weights: IntArray) -> FloatArray:
    """Return the logits of each row of the ragged array (`feature_ids`, `offsets`) under `weights[feature, output]`.

    `weights` is in units of WEIGHT_SCALE. The first BOUNDARY_FEATURE_COUNT features of a row have the value 1, and
    the others NGRAM_VALUE / sqrt(row size).
    """
    logits = np.zeros((len(offsets) - 1, OUTPUT_COUNT), np.float32)
    sums = np.empty((2, OUTPUT_COUNT), np.int32)  # of the boundary features and of the others
    for row in range(len(logits)):
        start, end = offsets[row], offsets[row + 1]
        middle, ngram_value = start + BOUNDARY_FEATURE_COUNT, NGRAM_VALUE / np.sqrt(end - start)
        sums[:] = 0
        for i in range(start, end):
            part, feature = np.int64(i >= middle), feature_ids[i]
            for output in range(OUTPUT_COUNT):
                sums[part, output] += weights[feature, output]
        for output in range(OUTPUT_COUNT):
            logits[row, output] = (sums[0, output] + ngram_value * sums[1, output]) * WEIGHT_SCALE
    return logits


@no_alloc_kernel
def _hash_feature(kind: int, first: np.uint64, second: np.uint64) -> int:
    """Return the feature id, of HASH_BITS bits, for the template number `kind` and the keys `first` and `second`."""
    key = ((first + np.uint64(kind)) * HASH_MULTIPLIER ^ second >> np.uint64(7)) * HASH_MULTIPLIER + second
    return np.int32(key * HASH_MULTIPLIER >> np.uint64(64 - HASH_BITS))  # type: ignore[return-value]


@kernel
def _hash_features(
    type_ids: IntArray,
    stem_keys: HashArray,
    type_tags: ByteArray,
    quote_states: ByteArray,
    token_offsets: IntArray,
    sentence_indices: IntArray,
) -> tuple[IntArray, IntArray]:
    """Return the values and offsets of a ragged array of feature ids, with a row for each of `sentence_indices`.

    `type_ids` and `quote_states` are indexed by token, `stem_keys` and `type_tags` by token type, and `token_offsets`
    by sentence.
    """
    capacity = longest = 0
    for sentence in sentence_indices:
        token_count = token_offsets[sentence + 1] - token_offsets[sentence]
        capacity, longest = capacity + BOUNDARY_FEATURE_COUNT + 3 * token_count, max(longest, token_count)
    ids, offsets = np.empty(capacity, np.int32), np.zeros(len(sentence_indices) + 1, np.int64)
    keys, histories = np.zeros(longest + 5, np.uint64), np.zeros(longest + 5, np.uint64)  # history: the last 8 tags
    zero, count = np.uint64(0), 0
    for row, sentence in enumerate(sentence_indices):
        first, token_count = token_offsets[sentence], token_offsets[sentence + 1] - token_offsets[sentence]
        start, count, history = count, count + BOUNDARY_FEATURE_COUNT, zero
        keys[:], histories[:] = 0, 0
        for i in range(token_count):
            tag = type_tags[type_ids[first + i]]
            is_abstracted = tag == _NUMBER or (tag == _NAME and i > 0)
            keys[i] = np.uint64(tag) if is_abstracted else stem_keys[type_ids[first + i]]
            histories[i] = history = history << np.uint64(8) | np.uint64(tag)
            if quote_states[first + i]:  # a quotation's wording is the speaker's, not the article's
                ids[count] = _hash_feature(10, np.uint64(tag), zero)
                count += 1
                continue
            ids[count] = _hash_feature(11 + (i < 6), keys[i], zero)
            ids[count + 1] = _hash_feature(13, history & np.uint64(0xFFFFFF), zero)
            count += 2
            if i and (tag != _WORD or (history >> np.uint64(8)) & np.uint64(0xFF) != _WORD):
                ids[count] = _hash_feature(14, keys[i - 1], keys[i])
                count += 1
        ids[start] = 0  # the bias
        ids[start + 1] = _hash_feature(1, keys[0], zero)
        ids[start + 2] = _hash_feature(2, keys[0], keys[1])
        ids[start + 3] = _hash_feature(3, histories[0], keys[1])
        ids[start + 4] = _hash_feature(4, histories[1], keys[2])
        for i in range(1, 4):
            ids[start + 4 + i] = _hash_feature(5, histories[i], zero)
        ids[start + 8] = _hash_feature(6, history & np.uint64(0xFFFFFF), zero)
        ids[start + 9] = _hash_feature(7, np.uint64(min(token_count // 5, 12)), zero)
        offsets[row + 1] = count
    return ids[:count], offsets
