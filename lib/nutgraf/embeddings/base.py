"""The interface of sentence encoders."""

from typing import Protocol

import numpy as np

from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.text.cluster import Cluster

GRID_SCALE = 2048  # unit vectors on this grid have dot products that are exact in float32, in any summation order


class SentenceEncoder(Protocol):
    """Maps sentences to vectors. An implementation subclasses this protocol to inherit `convert_threshold`."""

    paraphrase_threshold: float  # the cosine that corresponds to 0.9 for the paper's word2vec vectors

    def encode_sentences(self, cluster: Cluster, sentence_indices: IntArray) -> FloatArray:
        """Return one float32 unit vector for each sentence of `cluster` at `sentence_indices`.

        Components are rounded to multiples of 1 / GRID_SCALE. A sentence that cannot be encoded has a zero vector.
        """

    def convert_threshold(self, word2vec_threshold: float) -> float:
        """Return this encoder's cosine threshold that corresponds to `word2vec_threshold`, by linear interpolation."""
        thresholds = (0, self.paraphrase_threshold / 3, self.paraphrase_threshold, 1)
        return float(np.interp(word2vec_threshold, (0, 0.5, 0.9, 1), thresholds))
