import pytest

from toy_clusters import DenseReference, generate_random_texts, make_pool


@pytest.mark.parametrize("seed", range(3))
def test_similarities_are_the_cosines_of_tf_idf_vectors(seed):
    pool, dense = make_pool(texts := generate_random_texts(seed)), DenseReference(texts)
    assert pool.similarities == pytest.approx(dense.graph, abs=1e-6)
    assert pool.compute_similarities_to(2) == pytest.approx(dense.vectors @ dense.vectors[2])


@pytest.mark.parametrize(
    ("word_budget", "lengths"),
    [(8, [4, 5, 6, 7]), (11, [4, 5, 6, 7]), (12, [3, 4, 5, 6, 7]), (7, [3, 4, 5, 6, 7]), (99, range(1, 8))],
)
def test_min_length_is_lowered_when_budget_or_cluster_is_small(word_budget, lengths):
    pool = make_pool([". ".join(" ".join(["ant"] * length) for length in range(1, 8))], word_budget, least_words=4)
    assert pool.lengths.tolist() == list(lengths)


def test_sentence_is_pooled_but_ineligible_when_over_budget():
    assert make_pool(["ant bee cat. ant dog"], word_budget=2).eligible.tolist() == [False, True]
