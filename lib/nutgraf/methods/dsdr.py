"""The sentences whose linear combinations best reconstruct all the others.

He, Chen, Bu, Wang, Zhang, Cai and He 2012, "Document Summarization Based on Data Reconstruction".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.methods.common.matrix import Weighting
from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.kernels import kernel
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    ridge: float = bounded(1.0, 0.01, 1e6)  # lambda
    weighting: Weighting = "counts"
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` greedily by the decrease in ridge regression error.

    The decrease for sentence i is norm(B_i)^2 / (lambda + B_ii), where the residual B starts as the cosine matrix.
    """
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    residual = pool.build_matrix(parameters.weighting).normalize_rows().compute_gram_matrix().astype(np.float64)
    squared_norms = np.square(residual).sum(axis=0)
    selector = GreedySelector(pool)
    while not selector.is_full:
        divisors = parameters.ridge + residual.diagonal()
        best_index = selector.add_best_sentence(squared_norms / divisors)
        squared_norms = _deflate_residual(residual, residual[best_index] / np.sqrt(divisors[best_index]))
    return selector.to_selection()


@kernel
def _deflate_residual(residual: FloatArray, direction: FloatArray) -> FloatArray:
    """Subtract the outer product of `direction` from `residual` in place; return each column's squared norm."""
    squared_norms = np.zeros(len(direction))
    for i in range(len(direction)):
        row, coefficient = residual[i], direction[i]
        for j in range(len(row)):
            row[j] -= coefficient * direction[j]
            squared_norms[j] += row[j] * row[j]
    return squared_norms
