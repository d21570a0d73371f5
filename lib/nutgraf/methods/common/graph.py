"""PageRank and k-means on a similarity graph, given as a square float32 matrix."""

import numpy as np

from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.kernels import kernel

MAX_DAMPING = 0.99
_TOLERANCE = 1e-6  # on the L1 change of the scores in one iteration
_MAX_STEPS = 2000  # enough for any graph at MAX_DAMPING
_KMEANS_ROUNDS = 20


def compute_pagerank(graph: FloatArray, damping: float, restart: FloatArray | None = None) -> FloatArray:
    """Return the PageRank of each node of the weighted adjacency matrix `graph`; the scores sum to 1.

    The random walk follows an edge of the current row with probability `damping`. Otherwise, and always at a node
    without edges, it jumps according to the distribution `restart` (by node; uniform if None).
    """
    restart = np.full(len(graph), 1 / len(graph)) if restart is None else restart
    return _run_power_iteration(graph, compute_degrees(graph), damping, restart)


def compute_degrees(graph: FloatArray) -> FloatArray:
    """Return the weighted degree (row sum) of each node of `graph`, as float64."""
    return graph.sum(axis=1).astype(np.float64)


def run_kmeans(graph: FloatArray, cluster_count: int) -> IntArray:
    """Return each sentence's label, below `cluster_count`, from spherical k-means on the cosine matrix `graph`.

    The seeds are central and mutually dissimilar sentences, so the result is deterministic.
    """
    centrality = compute_degrees(graph) + 1
    max_similarities = np.zeros(len(graph))
    labels = np.zeros(len(graph), np.int64)
    for label in range(min(cluster_count, len(graph))):
        seed = (centrality * (1 - max_similarities) ** 4).argmax()
        is_closer = graph[seed] > max_similarities
        labels[is_closer], max_similarities[is_closer] = label, graph[seed, is_closer]
        labels[seed], max_similarities[seed] = label, 1
    for _ in range(_KMEANS_ROUNDS):
        previous_labels, labels = labels, compute_centroid_cosines(graph, labels, cluster_count).argmax(axis=0)
        if (labels == previous_labels).all():
            break
    return labels


@kernel
def compute_centroid_cosines(graph: FloatArray, labels: IntArray, cluster_count: int) -> FloatArray:
    """Return the cosine of each cluster's centroid with each sentence, indexed by [label, sentence].

    `graph` is the cosine matrix with a zero diagonal. `labels` holds each sentence's cluster, below `cluster_count`.
    """
    sums, squared_norms = np.zeros((cluster_count, len(graph))), np.zeros(cluster_count)
    for i in range(len(graph)):
        row, total = graph[i], sums[labels[i]]
        for j in range(len(row)):
            total[j] += row[j]
        total[i] += 1
    for i in range(len(graph)):
        squared_norms[labels[i]] += sums[labels[i], i]
    for label in range(cluster_count):
        scale = 1 / np.sqrt(squared_norms[label]) if squared_norms[label] else 0.0
        for j in range(len(graph)):
            sums[label, j] *= scale
    return sums


@kernel
def _run_power_iteration(graph: FloatArray, degrees: FloatArray, damping: float, restart: FloatArray) -> FloatArray:
    """Return the scores that `compute_pagerank` describes, by node. `degrees` holds the row sums of `graph`."""
    scores, incoming_scores = restart.copy(), np.zeros(len(restart))
    for _ in range(_MAX_STEPS):
        restart_probability = 1.0
        for i in range(len(scores)):
            if degrees[i]:
                row, edge_scale = graph[i], damping * scores[i] / degrees[i]
                restart_probability -= damping * scores[i]
                for j in range(len(row)):
                    incoming_scores[j] += edge_scale * row[j]
        change = 0.0
        for i in range(len(scores)):
            score = incoming_scores[i] + restart_probability * restart[i]
            change += abs(score - scores[i])
            scores[i], incoming_scores[i] = score, 0.0
        if change < _TOLERANCE:
            break
    return scores
