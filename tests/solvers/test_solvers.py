from itertools import combinations

import numpy as np
import pytest

from nutgraf.solvers import SOLVERS, CoverageProblem, native


def make_problem(sentences, weights, lengths, budget, groups=None, bonuses=None):
    return CoverageProblem(
        np.array([concept for sentence in sentences for concept in sentence], np.int32),
        np.cumsum([0, *map(len, sentences)]),
        np.array(weights, np.int64),
        np.array(lengths, np.int64),
        budget,
        np.array(range(len(sentences)) if groups is None else groups, np.int64),
        np.array([0] * len(sentences) if bonuses is None else bonuses, np.int64),
    )


def make_random_problem(seed, max_sentences, max_concepts):
    rng = np.random.default_rng(seed)
    sentence_count, concept_count = rng.integers(1, max_sentences + 1), rng.integers(1, max_concepts + 1)
    sentences = [rng.permutation(concept_count)[: rng.integers(0, 9)] for _ in range(sentence_count)]
    return make_problem(
        sentences,
        rng.integers(0, rng.choice([2, 10, 5000]), concept_count),
        rng.integers(1, 15, sentence_count),
        int(rng.integers(1, 45)),
        rng.integers(0, sentence_count // 2 + 1, sentence_count) if rng.random() < 0.6 else None,
        rng.integers(rng.choice([0, -6]), 7, sentence_count) if rng.random() < 0.6 else None,
    )


def is_feasible(problem, selected):
    selected = list(selected)
    return problem.lengths[selected].sum() <= problem.budget and len(set(problem.groups[selected])) == len(selected)


def solve_by_brute_force(problem):
    sentence_count = len(problem.lengths)
    subsets = (selected for size in range(sentence_count + 1) for selected in combinations(range(sentence_count), size))
    return max(problem.compute_value(selected) for selected in subsets if is_feasible(problem, selected))


@pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
class TestSolversMatchExpectedValues:
    def test_finds_optimum_when_greedy_choice_is_suboptimal(self, solve):
        assert solve(make_problem([[0], [1], [2]], [7, 5, 5], [6, 5, 5], 10)) == ([1, 2], 10, True)

    def test_counts_concept_once_when_sentences_share_it(self, solve):
        assert solve(make_problem([[0, 1], [0], [2]], [9, 1, 2], [5, 5, 5], 10)) == ([0, 2], 12, True)

    def test_selects_at_most_one_sentence_per_group(self, solve):
        assert solve(make_problem([[0], [1], [2]], [5, 4, 1], [1, 1, 1], 3, groups=[0, 0, 1])) == ([0, 2], 6, True)

    def test_selects_lower_weight_sentence_when_bonus_compensates(self, solve):
        assert solve(make_problem([[0], [1]], [5, 4], [1, 1], 1, bonuses=[0, 2])) == ([1], 6, True)

    def test_returns_empty_solution_when_no_sentence_fits(self, solve):
        assert solve(make_problem([[0]], [5], [9], 3)) == ([], 0, True)

    def test_returns_empty_solution_when_problem_is_empty(self, solve):
        assert solve(make_problem([], [], [], 3)) == ([], 0, True)


def test_native_matches_brute_force_on_small_problems():
    for seed in range(400):
        problem = make_random_problem(seed, 9, 14)
        solution = native.solve_coverage(problem)
        assert is_feasible(problem, solution.sentences), seed
        assert solution.optimal, seed
        assert solution.value == problem.compute_value(solution.sentences) == solve_by_brute_force(problem), seed


def test_native_matches_pulp_on_large_problems():
    for seed in range(40):
        problem = make_random_problem(seed, 70, 60)
        solution, reference = native.solve_coverage(problem), SOLVERS["pulp"](problem)
        assert is_feasible(problem, solution.sentences), seed
        assert (solution.value, solution.optimal) == (reference.value, True), seed


def test_native_returns_feasible_unproven_solution_at_node_limit():
    problem = make_problem([[0], [1], [2]], [7, 5, 5], [6, 5, 5], 10)
    assert native.solve_coverage(problem, node_limit=0) == ([0], 7, False)
