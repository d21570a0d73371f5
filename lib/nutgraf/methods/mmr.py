"""Maximal marginal relevance: similarity to the query minus similarity to the selected sentences.

Carbonell and Goldstein 1998, "The Use of MMR, Diversity-Based Reranking for Reordering Documents and Producing
Summaries".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    relevance_weight: float = bounded(0.7, 0, 1)  # lambda
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by maximal marginal relevance to `settings.query`."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words, uses_query=True)
    weight, relevance, redundancy = parameters.relevance_weight, pool.compute_relevance(), np.zeros(len(pool))
    selector = GreedySelector(pool)
    while not selector.is_full:
        best_index = selector.add_best_sentence(weight * relevance - (1 - weight) * redundancy)
        redundancy = np.maximum(redundancy, pool.compute_similarities_to(best_index))
    return selector.to_selection()
