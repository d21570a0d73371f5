import numpy as np
import pytest

from nutgraf.methods.common.dominant_sets import find_dominant_sets
from nutgraf.methods.common.graph import MAX_DAMPING, compute_pagerank, run_kmeans
from toy_clusters import DenseReference, generate_random_texts, make_pool, solve_pagerank


def test_pagerank_matches_expected_values_on_star_graph():
    # The hub's h = 0.15 / 4 + 0.85 (1 - h). The walk alternates, so it is as slow to converge as any.
    star = np.zeros((4, 4), np.float32)
    star[0, 1:] = star[1:, 0] = 1
    assert compute_pagerank(star, 0.85)[0] == pytest.approx(0.8875 / 1.85, abs=1e-5)
    assert compute_pagerank(star, MAX_DAMPING) == pytest.approx(solve_pagerank(star, MAX_DAMPING), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_pagerank_matches_linear_solution_with_dangling_nodes(seed):
    rng = np.random.default_rng(seed)
    graph = (rng.random((30, 30)) * (rng.random((30, 30)) < 0.07)).astype(np.float32)
    assert compute_pagerank(graph, 0.85) == pytest.approx(solve_pagerank(graph), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_kmeans_assigns_each_sentence_to_nearest_centroid(seed):
    texts = generate_random_texts(seed, 40)
    labels, vectors = run_kmeans(make_pool(texts).similarities, 5), DenseReference(texts).vectors
    centroids = np.array([vectors[labels == label].sum(axis=0) for label in range(5)])
    assert ((vectors @ centroids.T / np.linalg.norm(centroids, axis=1)).argmax(axis=1) == labels).all()


def test_dominant_sets_separate_triangle_pair_and_isolated_node():
    # The weights x, x and y of the triangle have equal payoffs: 0.8 x + 0.6 y = 1.2 x.
    graph = np.zeros((6, 6), np.float32)
    for i, j, weight in [(1, 3, 0.8), (1, 4, 0.6), (3, 4, 0.6), (0, 5, 0.5), (0, 1, 0.1)]:
        graph[i, j] = graph[j, i] = weight
    themes = list(find_dominant_sets(graph, 1e-6, 1e-2))
    assert [theme.members.tolist() for theme in themes] == [[1, 3, 4], [0, 5], [2]]
    assert np.concatenate([theme.memberships for theme in themes]) == pytest.approx(
        [3 / 8, 3 / 8, 1 / 4, 0.5, 0.5, 1], abs=1e-4
    )


@pytest.mark.parametrize("seed", range(8))
def test_dominant_set_with_pruning_matches_dense_iteration(seed):
    graph = make_pool(generate_random_texts(seed, 40)).similarities
    x = np.full(len(graph), 1 / len(graph))
    for _ in range(5000):
        x = np.maximum(x * (graph @ x) / (x @ graph @ x), 1e-100)
    members, memberships = next(find_dominant_sets(graph, 1e-5, 1e-2))
    assert np.bincount(members, memberships, len(x)) == pytest.approx(x, abs=0.01)
