"""Sentence vectors by mean pooling of context-independent word vectors."""

from collections.abc import Callable

import numpy as np

from nutgraf.embeddings.base import GRID_SCALE, SentenceEncoder
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text import lexicon
from nutgraf.text.cluster import Cluster
from nutgraf.text.token_type_cache import TokenTypeCache

_CACHE_BYTES = 100_000_000


class MeanPoolingEncoder(SentenceEncoder):
    """Averages word vectors. `embed_words` returns a row of `dimension_count` floats per word, zeros if unknown."""

    def __init__(
        self, embed_words: Callable[[list[str]], FloatArray], dimension_count: int, paraphrase_threshold: float
    ) -> None:
        capacity = _CACHE_BYTES // (4 * dimension_count)
        self._word_vectors = TokenTypeCache(embed_words, dimension_count, np.float32, capacity)
        self.paraphrase_threshold = paraphrase_threshold

    def encode_sentences(self, cluster: Cluster, sentence_indices: IntArray) -> FloatArray:
        """Return the normalized mean word vector of each sentence of `cluster` at `sentence_indices`."""
        offsets, tokens = cluster.sentences.offsets, cluster.tokens
        is_word = cluster.lexicon_entries.flags & lexicon.WORD != 0
        word_types, row_numbers = _find_word_types(tokens.type_ids, offsets, sentence_indices, is_word)
        word_vectors = self._word_vectors.get_rows(tokens, word_types)
        return _compute_unit_means(word_vectors, row_numbers, tokens.type_ids, offsets, sentence_indices)

    def count_known_words(self, cluster: Cluster, type_ids: IntArray) -> int:
        """Return how many of the token types `type_ids` of `cluster` have a nonzero vector."""
        return int(self._word_vectors.get_rows(cluster.tokens, type_ids).any(axis=1).sum())


@kernel
def _find_word_types(
    type_ids: IntArray, offsets: IntArray, sentence_indices: IntArray, is_word: BoolArray
) -> tuple[IntArray, IntArray]:
    """Return the distinct word types of the sentences at `sentence_indices`, and by type its 1-based index in them.

    That index is 0 for an absent type. `type_ids` is indexed by token, `offsets` by sentence and `is_word` by type.
    """
    word_types, row_numbers = np.empty(len(is_word), np.int64), np.zeros(len(is_word), np.int64)
    type_count = 0
    for sentence in sentence_indices:
        for type_id in type_ids[offsets[sentence] : offsets[sentence + 1]]:
            if is_word[type_id] and not row_numbers[type_id]:
                word_types[type_count] = type_id
                type_count += 1
                row_numbers[type_id] = type_count
    return word_types[:type_count], row_numbers


@kernel
def _compute_unit_means(
    word_vectors: FloatArray, row_numbers: IntArray, type_ids: IntArray, offsets: IntArray, sentence_indices: IntArray
) -> FloatArray:
    """Return the mean word vector of each of `sentence_indices`, normalized and rounded to the grid.

    `row_numbers` is by token type its 1-based row in `word_vectors`, or 0 to skip it. `type_ids` is indexed by token
    and `offsets` by sentence.
    """
    unit_vectors = np.zeros((len(sentence_indices), word_vectors.shape[1]), np.float32)
    for i, sentence in enumerate(sentence_indices):
        vector = unit_vectors[i]
        for type_id in type_ids[offsets[sentence] : offsets[sentence + 1]]:
            if row_numbers[type_id]:
                word_vector = word_vectors[row_numbers[type_id] - 1]
                for d in range(len(vector)):
                    vector[d] += word_vector[d]
        squared_norm = 1e-30
        for d in range(len(vector)):
            squared_norm += float(vector[d]) * float(vector[d])
        scale = np.float32(GRID_SCALE / np.sqrt(squared_norm))
        for d in range(len(vector)):
            vector[d] = np.rint(vector[d] * scale) * np.float32(1 / GRID_SCALE)
    return unit_vectors
