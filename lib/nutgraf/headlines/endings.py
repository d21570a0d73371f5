"""Hashed features of the positions where a compressed sentence may end."""

import numpy as np

from nutgraf.numeric.arrays import HASH_MULTIPLIER, FloatArray, HashArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.tokens import ByteArray

HASH_BITS = 14
_TEMPLATE_COUNT = 15
_NUMERIC_COUNT = 10  # their feature ids are their columns
_VERB, _CLAUSE, _NOMINAL, _ABSTRACTED = 1, 2, 4, 8
_TAG_FLAGS = np.zeros(128, np.uint8)
for _flag, _tags in ((_VERB, "VSXF"), (_CLAUSE, "VSXFkRuA,g&"), (_NOMINAL, "wN9-.'s"), (_ABSTRACTED, "N9")):
    _TAG_FLAGS[list(_tags.encode())] |= _flag


@kernel
def compute_ending_features(
    endings: IntArray, tags: ByteArray, terms: IntArray, term_keys: HashArray, weights: FloatArray
) -> tuple[IntArray, FloatArray]:
    """Return feature ids and values, by (ending, feature), for `endings`, rows of (token count, word count).

    `tags` and `terms` are indexed by token, and `term_keys` and the importance `weights` by term id.
    """
    ids = np.empty((len(endings), _NUMERIC_COUNT + _TEMPLATE_COUNT), np.int64)
    values, keys = np.ones(ids.shape, np.float32), np.zeros(len(tags) + 2, np.int64)
    codes, sums = np.zeros_like(keys), np.zeros(len(tags) + 1)
    for i, tag in enumerate(tags):
        keys[i], codes[i] = tag if _TAG_FLAGS[tag] & _ABSTRACTED else np.int64(term_keys[terms[i]]), tag
        sums[i + 1] = sums[i] + weights[terms[i]]
    for row, (end, word_count) in enumerate(endings):
        first_verb = last_verb = shape = shape_ahead = phrase = name_count = 0
        for i, tag in enumerate(tags):
            flags = _TAG_FLAGS[tag]
            if i >= end:
                shape_ahead = shape_ahead << 8 | tag if flags & _CLAUSE and shape_ahead < 256 else shape_ahead
                continue
            if flags & _VERB:
                first_verb, last_verb = first_verb or i, i
            shape = shape << 8 & 0xFFFF | tag if flags & _CLAUSE else shape  # the last two verbs or clause openers
            phrase = phrase if flags & _NOMINAL else tag  # the tag before the last noun phrase
            name_count += first_verb > 0 and tag == ord("N")
        left, right = codes[end - 2] << 8 | codes[end - 1], codes[end] << 8 | codes[end + 1]
        following, distance = right if codes[end] == ord(",") else keys[end], min(end - last_verb, 6)
        # Each template is a pair of keys: the words and tags around the ending, the last verb, the clause structure.
        templates = (
            (codes[end], 0), (keys[end - 1], 0), (following, 0), (keys[end - 1], following), (left, 0), (right, 0),
            (following, codes[end + 1] << 8 | codes[end + 2]), (phrase, codes[end - 1]), (phrase, following),
            (keys[last_verb], 0), (keys[last_verb], following), (codes[last_verb], distance), (shape, 0),
            (shape_ahead, shape & 0xFF), (keys[0], 0),
        )  # fmt: skip
        for index, (first, second) in enumerate(templates):
            key = (np.uint64(first + index) * HASH_MULTIPLIER >> np.uint64(3)) + np.uint64(second)
            feature_id = np.int64(key * HASH_MULTIPLIER >> np.uint64(64 - HASH_BITS))
            ids[row, _NUMERIC_COUNT + index] = feature_id if feature_id > _NUMERIC_COUNT else _NUMERIC_COUNT
        scale, next_sum = 6 / (sums[-1] + 0.001), sums[min(end + 4, len(tags))]
        # The bias, lengths, and the shares of the sentence's term weight before and just after the ending.
        numbers = (
            2.0, word_count / 3, max(8.0 - word_count, 0.0), min(end - first_verb, 12) / 2, min(name_count, 3.0),
            sums[end] * scale, (sums[end] - sums[first_verb]) * scale, (next_sum - sums[end]) * scale,
            min(sums[end], 8.0) / 2, min(first_verb, 12) / 4,
        )  # fmt: skip
        for index, number in enumerate(numbers):
            ids[row, index], values[row, index] = index, number
    return ids, values
