"""Saturated coverage of the other sentences, plus a reward for drawing on many sentence clusters.

Lin and Bilmes 2011, "A Class of Submodular Functions for Document Summarization".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.graph import compute_degrees, run_kmeans
from nutgraf.methods.common.greedy import GreedySelector, make_selection
from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.kernels import kernel
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    saturation: float = bounded(12.0, 0, 1e6)  # alpha times the number of sentences
    diversity_weight: float = bounded(6.0, 0, 1000)  # lambda
    cluster_share: float = bounded(0.2, 0, 1)  # sentence clusters for each sentence
    length_exponent: float = bounded(0.3, 0, 2)  # r
    least_words: int = bounded(15)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` greedily by gain / length^r.

    Returns the best single sentence instead if its objective value is higher.
    """
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    labels = run_kmeans(pool.similarities, max(1, round(parameters.cluster_share * len(pool))))
    graph = pool.similarities + np.eye(len(pool), dtype=np.float32)
    rewards = compute_degrees(graph) / len(pool)  # r_j
    coverage_deficits = parameters.saturation * rewards  # by sentence: alpha C_i(V) - C_i(S)
    cluster_rewards = np.zeros(len(pool))  # by sentence cluster
    costs = pool.lengths**parameters.length_exponent

    def compute_gains() -> FloatArray:
        """Return each sentence's marginal gain in the objective, by pool index."""
        diversity = np.sqrt(cluster_rewards[labels] + rewards) - np.sqrt(cluster_rewards[labels])
        return _compute_coverage_gains(graph, coverage_deficits) + parameters.diversity_weight * diversity

    selector, value, singleton_values = GreedySelector(pool), 0.0, compute_gains() * pool.eligible
    while not selector.is_full:
        gains = compute_gains()
        best_index = selector.add_best_sentence(gains / costs)
        value += gains.item(best_index)
        coverage_deficits -= graph[best_index]
        cluster_rewards[labels[best_index]] += rewards[best_index]
    if singleton_values.max() > value:
        return make_selection(pool, [int(singleton_values.argmax())], float(singleton_values.max()))
    return selector.to_selection(value)


@kernel
def _compute_coverage_gains(graph: FloatArray, coverage_deficits: FloatArray) -> FloatArray:
    """Return each sentence's coverage gain: the sum over rows i of min(`graph[i, j]`, `coverage_deficits[i]`).

    Rows whose deficit is not positive are saturated and add nothing.
    """
    gains = np.zeros(len(graph))
    for i in range(len(graph)):
        row, deficit = graph[i], coverage_deficits[i]
        if deficit > 0:
            for j in range(len(row)):
                gains[j] += min(row[j], deficit)
    return gains
