"""`swap` and `linear-comb` against equations (1) to (7) of their paper, evaluated from scratch."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from nutgraf.methods import swap
from nutgraf.methods.common import swap_objective
from toy_clusters import (
    DenseReference,
    generate_random_texts,
    get_sentences,
    make_pool,
    select_sentences,
    solve_pagerank,
    summarize_texts,
)

WORD_BUDGET = 18


class ReferenceObjective(DenseReference):
    def __init__(self, texts, saturation=1.0, size_exponent=0.5):
        super().__init__(texts)
        totals = self.counts.sum(axis=0)
        self.pi = (totals >= 5) * (self.counts * self.idf).mean(axis=0)
        ranks = solve_pagerank(self.graph)
        self.ranks = (ranks - ranks.min()) / (ranks - ranks.min()).sum()
        self.caps, self.size_exponent = saturation * self.graph.sum(axis=1), size_exponent

    def compute_o(self, selected):
        return self.pi[self.counts[list(selected)].any(axis=0)].sum()

    def compute_u(self, selected):
        selected = list(selected)
        c = np.delete(np.minimum(self.graph[:, selected].sum(axis=1), self.caps), selected).sum() / self.caps.sum()
        d = -sum(self.graph[s, selected].max() for s in selected) / len(self.graph)
        return (0.3 * c + 0.3 * self.ranks[selected].sum() + 0.4 * d) / max(len(selected), 1) ** self.size_exponent

    def iterate_feasible_swaps(self, selected, best_o):
        """Yield every summary one swap from `selected` that meets the budget, O and U constraints."""
        candidates = set(range(len(self.graph))) - set(selected)
        for removed_count, added_count in [(0, 1), (1, 1), (1, 2), (2, 1)]:
            for x in combinations(selected, removed_count):
                for y in combinations(candidates, added_count):
                    new = set(selected) - set(x) | set(y)
                    if (
                        self.count_words(new) <= WORD_BUDGET
                        and self.compute_o(new) > 0.83 * best_o
                        and self.compute_u(new) > self.compute_u(selected)
                    ):
                        yield new


def run_search(texts, remaining_steps=swap.MAX_SEARCH_STEPS, **overrides):
    """Return the successive summaries of the swap search on `texts`, as lists of pool indices."""
    pool, parameters = make_pool(texts, WORD_BUDGET), swap.Parameters(**overrides)
    objective = swap_objective.build_objective(pool, parameters, parameters.size_exponent)
    return list(
        swap.SwapSearch(objective, parameters.epsilon, remaining_steps).iterate_summaries(
            swap.select_initial_summary(pool, objective, 1)
        )
    )


@pytest.mark.parametrize("overrides", [{}, {"saturation": 0.2, "size_exponent": 0.0}])
@pytest.mark.parametrize("seed", range(10))
def test_swap_search_takes_best_feasible_swap_until_none_remains(seed, overrides):
    reference = ReferenceObjective(texts := generate_random_texts(seed), **overrides)
    steps = run_search(texts, **overrides)
    for step_count, selected in enumerate(steps, 1):
        feasible = list(reference.iterate_feasible_swaps(selected, max(map(reference.compute_o, steps[:step_count]))))
        if step_count == len(steps):
            assert not feasible
        else:
            assert set(steps[step_count]) in feasible
            assert reference.compute_o(steps[step_count]) == pytest.approx(max(map(reference.compute_o, feasible)))


def test_swap_search_uses_every_swap_size():
    pairs = [pair for seed in range(20) for pair in pairwise(map(set, run_search(generate_random_texts(seed))))]
    assert {(len(old - new), len(new - old)) for old, new in pairs} >= {(1, 1), (1, 2), (2, 1)}


def test_swap_returns_last_step_with_objective_o():
    reference, last = ReferenceObjective(texts := generate_random_texts(1)), run_search(texts)[-1]
    summary = summarize_texts("swap", texts, WORD_BUDGET, least_words=0)
    assert get_sentences(summary) == reference.get_texts(last)
    assert summary.objective == pytest.approx(reference.compute_o(last))


def test_swap_search_stops_at_step_limit():
    texts = generate_random_texts(1)
    assert len(run_search(texts, remaining_steps=0)) <= 2 < len(run_search(texts))


def test_least_count_is_lowered_when_no_term_reaches_it():
    # Two occurrences are then enough: ant and bee each have pi = 2 ln(4 / 2) / 3.
    summary = summarize_texts("swap", ["elk. ant bee", "ant bee cat"], 3, epsilon=0)
    assert summary.objective == pytest.approx(4 / 3 * np.log(2))


@pytest.mark.parametrize("seed", range(8))
def test_linear_comb_matches_greedy_reference(seed):
    reference = ReferenceObjective(texts := generate_random_texts(seed), size_exponent=0)
    best_o, best_u = (
        max(score([s]) for s in range(len(reference.graph))) for score in (reference.compute_o, reference.compute_u)
    )

    def compute_objective(selected):
        return reference.compute_o(selected) / best_o + reference.compute_u(selected) / best_u

    expected = reference.select_greedily(
        WORD_BUDGET,
        lambda selected, s: (
            (compute_objective([*selected, s]) - compute_objective(selected)) / reference.lengths[s] ** 0.5
        ),
    )
    assert select_sentences("linear-comb", texts, WORD_BUDGET) == reference.get_texts(expected)
