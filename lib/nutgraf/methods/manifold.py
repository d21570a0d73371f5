"""Manifold ranking: propagates query relevance over the similarity graph, with a diversity penalty.

Wan, Yang and Xiao 2007, "Manifold-Ranking Based Topic-Focused Multi-Document Summarization".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.graph import MAX_DAMPING, compute_degrees, compute_pagerank
from nutgraf.methods.common.greedy import select_with_diversity_penalty
from nutgraf.methods.common.matrix import divide_or_zero
from nutgraf.numeric.arrays import FloatArray
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    alpha: float = bounded(0.95, 0, MAX_DAMPING)
    within_weight: float = bounded(0.3, 0, 1)  # lambda_1, for two sentences of one article
    between_weight: float = bounded(1.0, 0, 1)  # lambda_2
    penalty: float = bounded(8.0, 0, 1000)  # omega
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by manifold ranking from `settings.query`."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words, uses_query=True)
    articles = cluster.article[pool.sentence_indices]
    within_weight, between_weight = np.float32(parameters.within_weight), np.float32(parameters.between_weight)
    graph = pool.similarities * np.where(articles[:, None] == articles, within_weight, between_weight)
    scores = compute_manifold_scores(graph, parameters.between_weight * pool.compute_relevance(), parameters.alpha)
    return select_with_diversity_penalty(pool, scores, graph, parameters.penalty)


def compute_manifold_scores(graph: FloatArray, query_edges: FloatArray, alpha: float) -> FloatArray:
    """Return, by sentence, the limit of f = alpha D^-1/2 W D^-1/2 f + (1 - alpha) y, up to a constant factor.

    W is `graph` plus a query node with the edge weights `query_edges` (by sentence), and y is 1 for that node alone.
    D^1/2 f is then a PageRank that restarts at the query.
    """
    augmented_graph = np.pad(graph, (0, 1))
    augmented_graph[-1, :-1] = augmented_graph[:-1, -1] = query_edges
    restart = np.append(np.zeros(len(graph)), 1.0)
    ranks = compute_pagerank(augmented_graph, alpha, restart)
    return divide_or_zero(ranks, np.sqrt(compute_degrees(augmented_graph)))[:-1]
