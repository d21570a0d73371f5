import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import example_articles as examples
from nutgraf.clustering import centroids, linkage
from nutgraf.numeric.arrays import RaggedArray

CONSTANT_THRESHOLD = linkage.MergeThreshold(undated=(0.3, 0.3))


def make_random_centroids(seed, size=40, term_count=30, terms_per_row=6):
    random = np.random.default_rng(seed)
    term_ids = np.array([random.permutation(term_count)[:terms_per_row] for _ in range(size)])
    weights = random.integers(100, 700, term_ids.shape)
    metadata, dense = np.zeros(size, centroids.METADATA_DTYPE), np.zeros((size, term_count))
    metadata["article_count"] = 1
    np.put_along_axis(dense, term_ids, weights / centroids.WEIGHT_SCALE, axis=1)
    vectors = RaggedArray(
        (term_ids << centroids.WEIGHT_BITS | weights).astype(np.int32).ravel(), np.arange(size + 1) * terms_per_row
    )
    return centroids.Centroids(
        metadata, vectors, np.zeros(len(vectors.values), np.uint8), RaggedArray(np.arange(size), np.arange(size + 1))
    ), dense


@pytest.mark.parametrize("seed", range(10))
def test_link_blocks_matches_scipy_average_linkage_in_each_block(seed):
    groups, dense = make_random_centroids(seed)
    first_rows, _ = linkage.link_blocks(groups, np.array([0, 25, 40]), CONSTANT_THRESHOLD)
    for block in (slice(0, 25), slice(25, 40)):
        tree = hierarchy.linkage(squareform(9 - dense[block] @ dense[block].T, checks=False), "average")
        assert examples.get_partition(first_rows[block]) == examples.get_partition(
            hierarchy.fcluster(tree, 9 - 0.3, "distance")
        )
    assert 2 < len(set(first_rows)) < 40


@pytest.mark.parametrize(
    ("article_count", "cohesion", "is_merged"), [(1, 0, False), (10, 0.15, True), (10, 0.5, False)]
)
def test_parts_of_long_story_merge_unless_each_is_cohesive(article_count, cohesion, is_merged):
    metadata = np.zeros(2, centroids.METADATA_DTYPE)
    metadata["article_count"], metadata["cohesion"], metadata["day"] = article_count, cohesion, [0, 60]
    metadata["dated_fraction"], metadata["mean_log_document_frequency"] = 1, np.log(60)
    one_term_each = np.arange(3)  # their cosine is 0.25
    vectors = RaggedArray(np.full(2, centroids.WEIGHT_SCALE // 2, np.int32), one_term_each)
    groups = centroids.Centroids(metadata, vectors, np.zeros(2, np.uint8), RaggedArray(np.arange(2), one_term_each))
    first_rows, _ = linkage.link_blocks(groups, np.array([0, 2]), linkage.DEFAULT_THRESHOLD)
    assert (first_rows[1] == 0) == is_merged


def test_merge_centroids_preserves_mean_vector_cohesion_and_date_moments_when_staged():
    groups, dense = make_random_centroids(0, size=4)
    groups.metadata["dated_fraction"], groups.metadata["day"] = [1, 1, 0, 1], [10, 20, 0, 60]
    result = centroids.merge_centroids(centroids.merge_centroids(groups, np.array([0, 3, 4])), np.array([0, 2]))
    assert result.metadata[0].tolist()[:-1] == pytest.approx((4, 0.75, 30, np.var([10, 20, 60]), 0, 0, 0))
    assert result.metadata["cohesion"] == pytest.approx((dense @ dense.T)[np.triu_indices(4, 1)].mean(), abs=0.002)
    assert result.members.values.tolist() == [0, 1, 2, 3]
    weights = result.vectors.values & centroids.WEIGHT_SCALE
    assert weights == pytest.approx(
        dense.mean(0)[result.vectors.values >> centroids.WEIGHT_BITS] * centroids.WEIGHT_SCALE, abs=1
    )
    assert weights.tolist() == sorted(weights, reverse=True) and len(weights) == dense.any(0).sum()
