"""A random walk that prefers sentences typical of an important sentence cluster.

Wan and Yang 2008, "Multi-Document Summarization Using Cluster-Based Link Analysis".
"""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.graph import (
    MAX_DAMPING,
    compute_centroid_cosines,
    compute_degrees,
    compute_pagerank,
    run_kmeans,
)
from nutgraf.methods.common.greedy import select_with_diversity_penalty
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    source_weight: float = bounded(0.8, 0, 1)  # lambda
    damping: float = bounded(0.85, 0, MAX_DAMPING)  # mu
    clusters: int | None = bounded(None, 1)  # None: the square root of the number of sentences
    penalty: float = bounded(8.0, 0, 1000)
    least_words: int = bounded(15)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by PageRank on the cluster-conditioned graph."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    graph = pool.similarities
    labels = run_kmeans(graph, min(parameters.clusters or isqrt(len(pool)), len(pool)))
    scores = compute_pagerank(build_conditional_graph(graph, labels, parameters.source_weight), parameters.damping)
    return select_with_diversity_penalty(pool, scores, graph, parameters.penalty)


def build_conditional_graph(graph: FloatArray, labels: IntArray, source_weight: float) -> FloatArray:
    """Return the cosine matrix `graph` reweighted by the sentence clusters `labels` (by sentence).

    Edge (i, j) is f(i, j) (lambda pi(c_i) omega(i, c_i) + (1 - lambda) pi(c_j) omega(j, c_j)). lambda is
    `source_weight`, omega is a sentence's cosine with its cluster c, and pi is the cluster's cosine with all sentences.
    """
    omega = compute_centroid_cosines(graph, labels, int(labels.max()) + 1)[labels, np.arange(len(graph))]
    similarity_sums = compute_degrees(graph) + 1
    # A centroid's length is the sum of its members' cosines with it.
    pi = (
        np.bincount(labels, similarity_sums)[labels]
        / np.bincount(labels, omega)[labels]
        / np.sqrt(similarity_sums.sum())
    )
    node_weights = (pi * omega).astype(np.float32)
    return graph * (source_weight * node_weights[:, None] + (1 - source_weight) * node_weights)
