"""Each optimized method against a dense reference implementation of its definition."""

import numpy as np
import pytest

from nutgraf.methods.common.graph import run_kmeans
from toy_clusters import (
    ANIMALS,
    DenseReference,
    generate_random_texts,
    get_sentences,
    make_pool,
    normalize_rows,
    select_sentences,
    solve_pagerank,
    summarize_texts,
)

pytestmark = pytest.mark.parametrize("seed", range(8))
WORD_BUDGET = 22


def select_with_penalty(dense, scores, graph, penalty):
    """Return the indices selected greedily by `scores` with the diversity `penalty` on `graph`."""
    transitions = graph / np.maximum(graph.sum(axis=1, keepdims=True), 1e-9)
    return dense.select_greedily(
        WORD_BUDGET, lambda selected, s: scores[s] - penalty * sum(transitions[s, t] * scores[t] for t in selected)
    )


def test_lexrank_matches_dense_reference(seed):
    dense = DenseReference(texts := generate_random_texts(seed))
    ranks = solve_pagerank(dense.graph * (dense.graph > 0.1))
    expected = dense.select_greedily(WORD_BUDGET, lambda selected, s: ranks[s])
    assert select_sentences("lexrank", texts, WORD_BUDGET, continuous=True, redundancy=1) == dense.get_texts(expected)


def test_lsa_matches_dense_reference(seed):
    dense = DenseReference(texts := generate_random_texts(seed))
    vectors = np.linalg.svd(np.sign(dense.counts))[0]
    expected = dense.select_greedily(WORD_BUDGET, lambda selected, s: abs(vectors[s, len(selected)]))
    assert select_sentences("lsa", texts, WORD_BUDGET) == dense.get_texts(expected)


def test_dsdr_matches_dense_reference(seed):
    dense = DenseReference(texts := generate_random_texts(seed))
    vectors = normalize_rows(dense.counts)

    def compute_ridge_error(selected):
        basis = vectors[selected]
        coefficients = np.linalg.solve(basis @ basis.T + np.eye(len(selected)), basis @ vectors.T)
        return np.square(vectors - coefficients.T @ basis).sum() + np.square(coefficients).sum()

    assert select_sentences("dsdr", texts, WORD_BUDGET) == dense.get_texts(
        dense.select_greedily(WORD_BUDGET, lambda selected, s: -compute_ridge_error([*selected, s]))
    )


def test_manifold_matches_dense_reference(seed):
    dense = DenseReference(texts := generate_random_texts(seed))
    article = np.repeat(range(3), [len(text.split(". ")) for text in texts])
    graph = dense.graph * np.where(article[:, None] == article, 0.3, 1)
    query = normalize_rows(np.isin([ANIMALS], ["cat", "dog"]) * dense.idf)[0]
    augmented_graph = np.pad(graph, (0, 1))
    augmented_graph[-1, :-1] = augmented_graph[:-1, -1] = dense.vectors @ query
    scale = np.maximum(augmented_graph.sum(axis=1), 1e-9) ** -0.5
    scores = np.linalg.inv(np.eye(len(augmented_graph)) - 0.6 * scale[:, None] * augmented_graph * scale)[:-1, -1]
    expected = select_with_penalty(dense, scores, graph, 8)
    assert select_sentences("manifold", texts, WORD_BUDGET, query="cats and dogs", alpha=0.6) == dense.get_texts(
        expected
    )


def test_cluster_cmrw_matches_dense_reference(seed):
    dense = DenseReference(texts := generate_random_texts(seed))
    labels = run_kmeans(make_pool(texts).similarities, 3)
    centroids = normalize_rows((labels[:, None] == labels) @ dense.vectors)  # by sentence
    global_centroid = normalize_rows(dense.vectors.sum(axis=0, keepdims=True))[0]
    node_weights = centroids @ global_centroid * (centroids * dense.vectors).sum(axis=1)
    ranks = solve_pagerank(dense.graph * (0.8 * node_weights[:, None] + 0.2 * node_weights))
    assert select_sentences("cluster-cmrw", texts, WORD_BUDGET) == dense.get_texts(
        select_with_penalty(dense, ranks, dense.graph, 8)
    )


def test_submodular_matches_dense_reference(seed):
    dense = DenseReference(texts := generate_random_texts(seed))
    labels, graph = run_kmeans(make_pool(texts).similarities, 3), dense.vectors @ dense.vectors.T

    def compute_objective(selected):
        coverage = np.minimum(graph[:, selected].sum(axis=1), 3 / len(graph) * graph.sum(axis=1)).sum()
        return coverage + 6 * sum(sum(graph[s].mean() for s in selected if labels[s] == k) ** 0.5 for k in range(3))

    expected = dense.select_greedily(
        WORD_BUDGET,
        lambda selected, s: (compute_objective([*selected, s]) - compute_objective(selected)) / dense.lengths[s] ** 0.3,
    )
    summary = summarize_texts("submodular", texts, WORD_BUDGET, least_words=0, saturation=3)
    assert get_sentences(summary) == dense.get_texts(expected)
    assert summary.objective == pytest.approx(compute_objective(expected), rel=1e-5)
