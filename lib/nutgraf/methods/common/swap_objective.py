"""A summary's word-level score O and sentence-level score U, and the search for insertions that raise U.

Equations (1) to (7) of the paper that `swap` cites. `linear-comb` adds the same two scores.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nutgraf.methods.common.candidate_pool import CandidatePool
from nutgraf.methods.common.graph import MAX_DAMPING, compute_pagerank
from nutgraf.methods.common.matrix import Matrix, divide_or_zero
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.settings import bounded

# The sentinel for an absent sentence. numba would compile each kernel once more for a plain -1.
NO_SENTENCE: int = np.int64(-1)  # type: ignore[assignment]
_MARGIN = 1e-9  # a smaller rise in U is rounding error, and could make the search cycle


@dataclass(frozen=True)
class Parameters:
    """The parameters of O and U, shared by `swap` and `linear-comb`."""

    least_count: int = bounded(5, 1)
    coverage_weight: float = bounded(0.3, 0, 1000)  # lambda_c
    importance_weight: float = bounded(0.3, 0, 1000)  # lambda_i
    diversity_weight: float = bounded(0.4, 0, 1000)  # lambda_d
    saturation: float = bounded(1.0, 0, 1)  # the fraction of a sentence's summed similarities that C can count
    damping: float = bounded(0.85, 0, MAX_DAMPING)
    least_words: int = bounded(15)


class SwapObjective(NamedTuple):
    """The inputs of O and U, indexed by pool index.

    Coverage C, importance I and diversity D are each normalized by their maximum over all sentences together; the
    weights include that normalization.
    """

    word_weights: Matrix  # each sentence's scored words, with their pi
    graph: FloatArray
    degrees: FloatArray
    saturation: float
    coverage_weight: float
    importance: FloatArray  # by sentence, already weighted
    diversity_weight: float
    lengths: IntArray
    eligible: BoolArray
    word_budget: int
    size_exponent: float


def build_objective(pool: CandidatePool, parameters: Parameters, size_exponent: float = 0.0) -> SwapObjective:
    """Return the inputs of O and U for `pool` under `parameters`.

    U is divided by the summary's sentence count to the power `size_exponent`.
    """
    counts, graph = pool.counts.sum_columns(), pool.similarities
    is_scored = counts >= _compute_min_term_count(counts, parameters.least_count, pool.word_budget)
    pi = is_scored * counts * pool.idf / len(pool)
    degrees = graph.sum(axis=1, dtype=np.float64)
    ranks = compute_pagerank(graph, parameters.damping)
    ranks -= ranks.min()
    return SwapObjective(
        pool.counts.binarize_values().scale_columns(pi),
        graph,
        degrees,
        parameters.saturation,
        parameters.coverage_weight / (parameters.saturation * degrees.sum() or 1),
        parameters.importance_weight * divide_or_zero(ranks, ranks.sum()),
        parameters.diversity_weight / len(pool),
        pool.lengths,
        pool.eligible,
        pool.word_budget,
        size_exponent,
    )


def _compute_min_term_count(counts: FloatArray, min_count: int, word_budget: int) -> float:
    """Return the occurrence count that a term needs to be scored, given `counts` by term id.

    This is `min_count`, lowered until one term is scored for every five words of `word_budget`.
    """
    return float(np.sort(counts)[-(word_budget // 5 + 1) :].min(initial=min_count))


class _SummaryState(NamedTuple):
    """Aggregates of a partial summary, with which scoring one or two more sentences takes one pass over a row."""

    selected: IntArray
    is_covered: BoolArray  # by term
    word_score: float
    coverage_sums: FloatArray  # by sentence: its summed similarity to the selected sentences
    coverage_caps: FloatArray  # 0 for the selected sentences, which C excludes
    max_similarities: FloatArray  # by selected sentence: its highest similarity to another
    remaining_words: int


@kernel
def score_additions(objective: SwapObjective, selected: IntArray, additions: IntArray) -> FloatArray:
    """Return O and U of the summary `selected` extended by each one of `additions`, as rows of (O, U).

    Both arguments hold pool indices. An addition of `NO_SENTENCE` scores `selected` alone.
    """
    state, score_pairs = _build_state(objective, selected), np.zeros((len(additions), 2))
    for i, sentence in enumerate(additions):
        sentence_count = max(len(selected) + (sentence != NO_SENTENCE), 1)
        score_pairs[i, 0] = state.word_score + (
            _compute_word_gain(objective.word_weights, state.is_covered, sentence, NO_SENTENCE)
            if sentence != NO_SENTENCE
            else 0
        )
        score_pairs[i, 1] = (
            _compute_utility(objective, state, sentence, NO_SENTENCE) / sentence_count**objective.size_exponent
        )
    return score_pairs


@kernel
def find_best_insertion(
    objective: SwapObjective,
    retained: IntArray,
    candidates: IntArray,
    allow_pairs: bool,
    min_o: float,
    min_u: float,
    remaining_steps: int,
) -> tuple[float, int, int, int]:
    """Find the insertion into the summary `retained` with the highest O above `min_o` and with U above `min_u`.

    Tries each of `candidates` that fits the budget, and each pair if `allow_pairs`; all are pool indices. Returns (O,
    first sentence, second sentence, remaining steps), with `NO_SENTENCE` for an absent sentence and `min_o` if no
    insertion qualifies. The search stops when `remaining_steps`, a count of operations, becomes negative.
    """
    state, lengths, offsets = _build_state(objective, retained), objective.lengths, objective.word_weights.offsets
    fitting_indices, gains, utility_bounds = _bound_candidate_gains(objective, state, candidates)
    word_score = state.word_score
    remaining_words = state.remaining_words
    utility = _compute_utility(objective, state, NO_SENTENCE, NO_SENTENCE)
    best_first = best_second = NO_SENTENCE
    remaining_steps -= len(retained) * len(lengths) + len(objective.word_weights.terms)
    for insertion_count in range(1, 3 if allow_pairs else 2):
        required_utility = (min_u + _MARGIN) * (len(retained) + insertion_count) ** objective.size_exponent
        for i in range(len(fitting_indices)):
            for j in range(i if insertion_count == 2 else 1):
                first = fitting_indices[i]
                second = NO_SENTENCE
                o = word_score + gains[i]
                upper_bound = utility + utility_bounds[i]
                if insertion_count == 2:  # two sentences never add more than the sum of what each would
                    second, o, upper_bound = fitting_indices[j], o + gains[j], upper_bound + utility_bounds[j]
                if (
                    o <= min_o
                    or upper_bound <= required_utility
                    or (insertion_count == 2 and lengths[first] + lengths[second] > remaining_words)
                ):
                    continue
                remaining_steps -= len(lengths) + (offsets[first + 1] - offsets[first]) ** 2
                if insertion_count == 2:
                    o = (
                        word_score
                        + gains[i]
                        + _compute_word_gain(objective.word_weights, state.is_covered, second, first)
                    )
                if o > min_o and _compute_utility(objective, state, first, second) > required_utility:
                    min_o, best_first, best_second = o, first, second
            remaining_steps -= i * (insertion_count - 1)
            if remaining_steps < 0:
                break
    return min_o, best_first, best_second, remaining_steps


@kernel
def _build_state(objective: SwapObjective, selected: IntArray) -> _SummaryState:
    """Return the aggregates of the partial summary made of the pool indices `selected`."""
    _, terms, pi, offsets, column_count = objective.word_weights
    is_covered = np.zeros(column_count, np.bool_)
    coverage_sums = np.zeros(len(objective.graph))
    coverage_caps = objective.degrees.copy()
    max_similarities, word_score, remaining_words = np.zeros(len(selected)), 0.0, objective.word_budget
    for j in range(len(coverage_caps)):
        coverage_caps[j] *= objective.saturation
    for index, sentence in enumerate(selected):
        for i in range(offsets[sentence], offsets[sentence + 1]):
            word_score += pi[i] * (not is_covered[terms[i]])
            is_covered[terms[i]] = True
        row = objective.graph[sentence]
        for j in range(len(row)):
            coverage_sums[j] += row[j]
        for other in selected:
            max_similarities[index] = max(max_similarities[index], row[other])
        coverage_caps[sentence], remaining_words = 0.0, remaining_words - objective.lengths[sentence]
    return _SummaryState(
        selected, is_covered, word_score, coverage_sums, coverage_caps, max_similarities, remaining_words
    )


@kernel
def _bound_candidate_gains(
    objective: SwapObjective, state: _SummaryState, candidates: IntArray
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return the `candidates` (pool indices) that fit beside the partial summary `state`, and two arrays.

    These hold, in the same order and padded with zeros, each one's gain in O and an upper bound on its gain in
    `_compute_utility`.
    """
    fitting_indices = candidates.copy()
    gains = np.zeros(len(candidates))
    utility_bounds = np.zeros(len(candidates))
    fitting_count = 0
    _, terms, pi, offsets, _ = objective.word_weights
    max_similarities = np.zeros(len(objective.graph), np.float32)
    for other in state.selected:
        row = objective.graph[other]
        for j in range(len(row)):
            max_similarities[j] = max(max_similarities[j], row[j])
    for sentence in candidates:
        if objective.lengths[sentence] <= state.remaining_words:
            gain, coverage_sum = 0.0, state.coverage_sums[sentence]
            for i in range(offsets[sentence], offsets[sentence + 1]):  # `_compute_word_gain`, inlined for speed
                gain += pi[i] * (not state.is_covered[terms[i]])
            coverage = objective.degrees[sentence] - coverage_sum - min(coverage_sum, state.coverage_caps[sentence])
            utility_bound = objective.coverage_weight * coverage + objective.importance[sentence]
            fitting_indices[fitting_count], gains[fitting_count] = sentence, gain
            utility_bounds[fitting_count] = utility_bound - objective.diversity_weight * max_similarities[sentence]
            fitting_count += 1
    return fitting_indices[:fitting_count], gains, utility_bounds


@kernel
def _compute_utility(objective: SwapObjective, state: _SummaryState, first: int, second: int) -> float:
    """Return U of equation (6), before size normalization, for `state` plus the sentences `first` and `second`.

    Both are pool indices or `NO_SENTENCE`.
    """
    has_first, has_second = first != NO_SENTENCE, second != NO_SENTENCE
    first_row = objective.graph[first]
    second_row = objective.graph[second]
    coverage_sums = state.coverage_sums
    coverage_caps = state.coverage_caps
    coverage = 0.0
    for j in range(len(coverage_sums)):
        coverage += min(coverage_sums[j] + has_first * first_row[j] + has_second * second_row[j], coverage_caps[j])
    pair_similarity = np.float64(has_second * first_row[second])
    coverage -= has_first * min(coverage_sums[first] + pair_similarity, coverage_caps[first])
    coverage -= has_second * min(coverage_sums[second] + pair_similarity, coverage_caps[second])
    importance = has_first * objective.importance[first] + has_second * objective.importance[second]
    redundancy, first_max, second_max = 0.0, pair_similarity, pair_similarity
    for index, sentence in enumerate(state.selected):
        first_similarity, second_similarity = has_first * first_row[sentence], has_second * second_row[sentence]
        first_max, second_max = max(first_max, first_similarity), max(second_max, second_similarity)
        redundancy += max(state.max_similarities[index], max(first_similarity, second_similarity))
        importance += objective.importance[sentence]
    redundancy += first_max + second_max
    return objective.coverage_weight * coverage + importance - objective.diversity_weight * redundancy


@kernel
def _compute_word_gain(word_weights: Matrix, is_covered: BoolArray, sentence: int, other_sentence: int) -> float:
    """Return the gain in O from adding row `sentence` of `word_weights`.

    Terms marked in `is_covered` (by term id) and terms of `other_sentence` (which may be `NO_SENTENCE`) add nothing.
    """
    _, terms, pi, offsets, _ = word_weights
    gain = 0.0
    for i in range(offsets[sentence], offsets[sentence + 1]):
        if pi[i] and not is_covered[terms[i]]:
            is_new = True
            if other_sentence != NO_SENTENCE:
                for j in range(offsets[other_sentence], offsets[other_sentence + 1]):
                    is_new &= terms[j] != terms[i]
            gain += pi[i] * is_new
    return gain
