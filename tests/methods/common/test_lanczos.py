import numpy as np
import pytest

from nutgraf.methods.common.lanczos import iterate_singular_vectors
from nutgraf.methods.common.matrix import Matrix
from nutgraf.numeric.arrays import RaggedArray


def make_sparse_matrix(counts):
    """Return the dense integer array `counts` as a `Matrix`."""
    terms = np.concatenate([np.arange(len(row)).repeat(row) for row in counts]).astype(np.int32)
    table = RaggedArray(terms, np.append(0, counts.sum(axis=1).cumsum()))
    return Matrix.from_term_counts(table, np.arange(len(counts)), np.ones(counts.shape[1], bool))


def test_leading_singular_vectors_match_full_svd():
    counts = np.random.default_rng(0).poisson(2 / np.arange(2, 602) ** 0.8, (500, 600))
    vectors = np.array(list(iterate_singular_vectors(make_sparse_matrix(counts))))
    assert len(vectors) > 100
    assert np.abs((vectors * np.linalg.svd(counts)[0].T[: len(vectors)]).sum(axis=1)) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("counts", [np.eye(5, dtype=int), np.eye(2, dtype=int).repeat(20, axis=0)])
def test_singular_vector_count_equals_rank_with_repeated_singular_values(counts):
    vectors = np.array(list(iterate_singular_vectors(make_sparse_matrix(counts))))
    assert len(vectors) == np.linalg.matrix_rank(counts)
    assert vectors @ vectors.T == pytest.approx(np.eye(len(vectors)), abs=1e-6)
