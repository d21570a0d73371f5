"""Greedy on importance, novelty, coverage and balance.

A reconstruction from the outline in "Query-Focused Multi-Document Summarization Based on Dominant Sets Cluster".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.methods.common.matrix import normalize_by_max
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    importance_weight: float = bounded(1.0, 0, 1000)
    query_share: float = bounded(0.5, 0, 1)  # of importance; the rest is centrality
    novelty_weight: float = bounded(0.5, 0, 1000)
    coverage_weight: float = bounded(0.25, 0, 1000)
    balance_weight: float = bounded(0.25, 0, 1000)
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` greedily by a weighted sum of four scores in [0, 1].

    Importance mixes the cosines with the query and with the centroid. Novelty is 1 minus the highest cosine with a
    selected sentence. Coverage is the tf-idf, per word, of the terms not yet in the summary. Balance is 1 / (1 + the
    number of sentences selected from the same article).
    """
    pool = build_candidate_pool(cluster, settings, parameters.least_words, uses_query=True)
    importance = parameters.query_share * normalize_by_max(pool.compute_relevance()) + (
        1 - parameters.query_share
    ) * normalize_by_max(pool.compute_centrality())
    novelty = np.ones(len(pool))
    term_incidence, uncovered_weights = pool.counts.binarize_values(), pool.counts.sum_columns() * pool.idf
    articles, selected_counts = cluster.article[pool.sentence_indices], np.zeros(len(cluster.articles))
    selector = GreedySelector(pool)
    while not selector.is_full:
        best_index = selector.add_best_sentence(
            parameters.importance_weight * importance
            + parameters.novelty_weight * novelty
            + parameters.coverage_weight
            * normalize_by_max(selector.is_available * term_incidence.dot(uncovered_weights) / pool.lengths)
            + parameters.balance_weight / (1 + selected_counts[articles])
        )
        novelty = np.minimum(novelty, 1 - pool.compute_similarities_to(best_index))
        uncovered_weights[term_incidence.get_row_terms(best_index)] = 0
        selected_counts[articles[best_index]] += 1
    return selector.to_selection()
