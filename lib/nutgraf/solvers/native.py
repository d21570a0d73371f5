"""An exact branch and bound solver for the coverage problem.

The upper bound is a Lagrangian relaxation. A sentence is open while it can still be selected. A concept in several open
groups has a multiplier between 0 and its weight: each sentence that contains it gains the multiplier, and the rest of
the weight is added to the bound once. A group with several open sentences has a multiplier that is subtracted from each
and added to the bound once. What remains is a fractional knapsack problem. Any multipliers give a valid bound;
subgradient steps tighten it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.solvers.problem import CoverageProblem, IntArray, Solution

Float64Array = NDArray[np.float64]

NODE_LIMIT = 20_000  # nodes and not seconds, so that a result never depends on the machine's load
_WORK_LIMIT = 500_000_000  # nodes times the problem's size: the largest problems get fewer nodes
_STEP_COUNT, _ROOT_STEP_COUNT = 4, 12
_NO_GROUP, _MULTIPLE_GROUPS = -1, -2
_MIN_IMPROVEMENT = 1 - 1e-4  # values are integers, so a node needs a bound of at least the best value + 1


class _Workspace(NamedTuple):
    """Buffers for the relaxation at one node. Per-sentence arrays use the index among the open sentences."""

    shared_concepts: IntArray  # by sentence: its uncovered concepts that occur in several open groups
    shared_offsets: IntArray
    relaxed_concepts: IntArray  # the distinct values of `shared_concepts`
    relaxed_groups: IntArray  # the groups with several open sentences
    group_by_concept: IntArray  # its only group, or _MULTIPLE_GROUPS; _NO_GROUP between nodes
    group_sizes: IntArray  # by group; zero between nodes
    knapsack: IntArray
    exclusive_gains: Float64Array  # bonus plus the weight that no other open group can cover
    profits: Float64Array
    concept_multipliers: Float64Array  # preserved between nodes as a warm start
    group_multipliers: Float64Array
    concept_subgradients: Float64Array
    group_subgradients: Float64Array


def solve_coverage(problem: CoverageProblem, node_limit: int | None = None) -> Solution:
    """Return the best solution of `problem` found within `node_limit` nodes, and whether it is proven optimal.

    By default the limit is NODE_LIMIT, or less for a very large problem.
    """
    concepts, offsets, weights, lengths, budget, groups, bonuses = problem
    if node_limit is None:
        node_limit = min(NODE_LIMIT, _WORK_LIMIT // (len(concepts) + 1))
    # Fixed dtypes need one compilation, and numba unboxes plain arguments far faster than a tuple.
    offsets, weights, lengths, groups, bonuses = (
        np.ascontiguousarray(array, np.int64) for array in (offsets, weights, lengths, groups, bonuses)
    )
    concepts = np.ascontiguousarray(concepts, np.int32)
    selected, value, optimal = _presolve_and_search(
        concepts, offsets, weights, lengths, groups, bonuses, int(budget), node_limit
    )
    return Solution(sorted(selected.tolist()), value, optimal)


@kernel
def _presolve_and_search(
    concepts: IntArray,
    offsets: IntArray,
    weights: IntArray,
    lengths: IntArray,
    groups: IntArray,
    bonuses: IntArray,
    budget: int,
    node_limit: int,
) -> tuple[IntArray, int, bool]:
    """Return (sentence indices, value, is optimal) for the `CoverageProblem` with these fields.

    Before a search of at most `node_limit` nodes, each concept that occurs in only one group is folded into the
    bonuses, which shrinks the problem and preserves its values.
    """
    group_by_concept = np.full(len(weights), _NO_GROUP, np.int64)
    for sentence in range(len(lengths)):
        if lengths[sentence] <= budget:
            for concept in concepts[offsets[sentence] : offsets[sentence + 1]]:
                group_by_concept[concept] = (
                    groups[sentence] if group_by_concept[concept] in (_NO_GROUP, groups[sentence]) else _MULTIPLE_GROUPS
                )
    shared_concepts, shared_offsets, exclusive_gains = (
        np.empty(len(concepts), np.int32),
        np.zeros(len(offsets), np.int64),
        bonuses.copy(),
    )
    entry_count = 0
    for sentence in range(len(lengths)):
        for concept in concepts[offsets[sentence] : offsets[sentence + 1]]:
            if group_by_concept[concept] == _MULTIPLE_GROUPS:
                shared_concepts[entry_count] = concept
                entry_count += 1
            else:
                exclusive_gains[sentence] += weights[concept]
        shared_offsets[sentence + 1] = entry_count
    return _search_depth_first(
        CoverageProblem(
            shared_concepts[:entry_count], shared_offsets, weights, lengths, budget, groups, exclusive_gains
        ),
        node_limit,
    )


@kernel
def _search_depth_first(problem: CoverageProblem, node_limit: int) -> tuple[IntArray, int, bool]:
    """Return (sentence indices, value, is optimal) for `problem` after a search of at most `node_limit` nodes.

    Each node first includes the sentence with the largest reduced profit, then excludes it on backtracking. The open
    sentences at each depth are a prefix of `order`, so closing one is a swap and backtracking copies nothing.
    """
    sentence_count = len(problem.lengths)
    best_selection, best_value = _solve_greedily(problem, 1.0)
    other_selection, other_value = _solve_greedily(problem, 0.6)
    if other_value > best_value:
        best_selection, best_value = other_selection, other_value

    workspace = _allocate_workspace(problem)
    order = np.arange(sentence_count)
    cover_counts = np.zeros(len(problem.weights), np.int64)
    selected, open_counts = np.zeros(sentence_count + 1, np.int64), np.zeros(sentence_count + 1, np.int64)
    depth, value, capacity = 0, 0, problem.budget
    open_counts[0] = _partition_feasible(problem, order, sentence_count, capacity, -1)
    for visited_count in range(node_limit):
        step_count = _STEP_COUNT if visited_count else _ROOT_STEP_COUNT
        open_count = _prune_by_relaxation(
            problem,
            workspace,
            order,
            open_counts[depth],
            cover_counts,
            capacity,
            best_value - value + _MIN_IMPROVEMENT,
            step_count,
        )
        if open_count:
            sentence = order[open_count - 1]
            selected[depth], open_counts[depth] = sentence, open_count - 1
            value += _update_coverage(problem, cover_counts, sentence, 1)
            capacity -= problem.lengths[sentence]
            depth += 1
            open_counts[depth] = _partition_feasible(problem, order, open_count - 1, capacity, problem.groups[sentence])
            if value > best_value:
                best_selection, best_value = selected[:depth].copy(), value
        elif depth:
            depth -= 1
            value -= _update_coverage(problem, cover_counts, selected[depth], -1)
            capacity += problem.lengths[selected[depth]]
        else:
            return best_selection, best_value, True
    return best_selection, best_value, False


@kernel
def _allocate_workspace(problem: CoverageProblem) -> _Workspace:
    """Return a workspace sized for `problem`, with each concept multiplier initialized to 0.6 of its weight."""
    buffer_size, concept_count = len(problem.lengths) + 1, len(problem.weights)
    concept_multipliers = np.zeros(concept_count)
    for concept in range(concept_count):
        concept_multipliers[concept] = 0.6 * problem.weights[concept]
    return _Workspace(
        shared_concepts=np.zeros(len(problem.concepts), np.uint32),
        shared_offsets=np.zeros(buffer_size, np.int64),
        relaxed_concepts=np.zeros(concept_count, np.uint32),
        relaxed_groups=np.zeros(buffer_size, np.int64),
        group_by_concept=np.full(concept_count, _NO_GROUP, np.int64),
        group_sizes=np.zeros(buffer_size, np.int64),
        knapsack=np.zeros(buffer_size, np.int64),
        exclusive_gains=np.zeros(buffer_size),
        profits=np.zeros(buffer_size),
        concept_multipliers=concept_multipliers,
        group_multipliers=np.zeros(buffer_size),
        concept_subgradients=np.zeros(concept_count),
        group_subgradients=np.zeros(buffer_size),
    )


@no_alloc_kernel
def _update_coverage(problem: CoverageProblem, cover_counts: IntArray, sentence: int, delta: int) -> int:
    """Add `sentence` to the selection (`delta` 1) or remove it (-1), and return its marginal gain.

    `cover_counts`, the number of selected sentences that contain each concept, is updated in place. On removal, the
    result is the amount by which the objective falls.
    """
    gain = problem.bonuses[sentence]
    for i in range(problem.offsets[sentence], problem.offsets[sentence + 1]):
        concept = problem.concepts[i]
        if cover_counts[concept] == (delta < 0):
            gain += problem.weights[concept]
        cover_counts[concept] += delta
    return gain


@no_alloc_kernel
def _partition_feasible(problem: CoverageProblem, order: IntArray, open_count: int, capacity: int, group: int) -> int:
    """Move to the front the sentences of `order[:open_count]` that fit `capacity` and are not in `group`.

    Return their count. `order` is permuted in place, `capacity` is in words, and a `group` of -1 excludes none.
    """
    kept_count = 0
    for index in range(open_count):
        sentence = order[index]
        if problem.lengths[sentence] <= capacity and problem.groups[sentence] != group:
            order[index], order[kept_count] = order[kept_count], sentence
            kept_count += 1
    return kept_count


@kernel
def _solve_greedily(problem: CoverageProblem, exponent: float) -> tuple[IntArray, int]:
    """Return (sentence indices, value) for `problem` by lazy greedy selection on gain / length ** `exponent`."""
    concepts, offsets, weights, lengths, capacity, groups, bonuses = problem
    order, selected = np.arange(len(lengths)), np.zeros(len(lengths), np.int64)
    cover_counts = np.zeros(len(weights), np.int64)
    costs, ratio_bounds = np.zeros(len(lengths)), np.zeros(len(lengths))  # gains only fall: old ratios are bounds
    for sentence in order:
        costs[sentence], ratio_bounds[sentence] = lengths[sentence] ** exponent, np.inf
    open_count, selected_count, value = _partition_feasible(problem, order, len(lengths), capacity, -1), 0, 0
    while True:
        best_sentence, best_ratio = -1, 0.0
        for sentence in order[:open_count]:
            if ratio_bounds[sentence] > best_ratio:
                gain = bonuses[sentence]
                for i in range(offsets[sentence], offsets[sentence + 1]):
                    gain += weights[concepts[i]] * (cover_counts[concepts[i]] == 0)
                ratio_bounds[sentence] = gain / costs[sentence]
                if ratio_bounds[sentence] > best_ratio:
                    best_sentence, best_ratio = sentence, ratio_bounds[sentence]
        if best_sentence < 0:
            return selected[:selected_count], value
        selected[selected_count] = best_sentence
        selected_count, value, capacity = (
            selected_count + 1,
            value + _update_coverage(problem, cover_counts, best_sentence, 1),
            capacity - lengths[best_sentence],
        )
        open_count = _partition_feasible(problem, order, open_count, capacity, groups[best_sentence])


@no_alloc_kernel
def _prune_by_relaxation(
    problem: CoverageProblem,
    workspace: _Workspace,
    order: IntArray,
    open_count: int,
    cover_counts: IntArray,
    capacity: int,
    required_gain: float,
    step_count: int,
) -> int:
    """Close each sentence of `order[:open_count]` that cannot be in an extension that gains `required_gain`.

    Return the number still open, with the branching sentence last among them in `order`; 0 means that the node is
    pruned. `capacity` is the unused budget, `cover_counts` is indexed by concept, and at most `step_count` subgradient
    steps are taken.
    """
    (
        shared_concepts,
        shared_offsets,
        relaxed_concepts,
        relaxed_groups,
        _,
        _,
        knapsack,
        exclusive_gains,
        profits,
        concept_multipliers,
        group_multipliers,
        concept_subgradients,
        group_subgradients,
    ) = workspace
    weights, lengths, groups = problem.weights, problem.lengths, problem.groups
    concept_count = group_count = indexed_count = item_count = 0
    remaining_count, critical_ratio = open_count, 0.0
    for step in range(step_count):
        if step == 0 or 3 * remaining_count < 2 * indexed_count:  # fewer open sentences need fewer multipliers
            open_count = indexed_count = _partition_open(order, open_count, exclusive_gains) if step else open_count
            concept_count, group_count = _populate_workspace(problem, workspace, order, open_count, cover_counts)
        bound = 0.0
        for concept in relaxed_concepts[:concept_count]:
            bound += weights[concept] - concept_multipliers[concept]
            concept_subgradients[concept] = -1.0
        for group in relaxed_groups[:group_count]:
            bound += group_multipliers[group]
            group_subgradients[group] = -1.0
        for index in range(open_count):
            profit = exclusive_gains[index] - group_multipliers[groups[order[index]]]
            if profit > -np.inf:
                for i in range(shared_offsets[index], shared_offsets[index + 1]):
                    profit += concept_multipliers[shared_concepts[i]]
            profits[index] = profit

        item_count, critical_ratio, free_capacity = (
            _fill_knapsack(knapsack, profits, lengths, order, open_count, capacity),
            0.0,
            capacity,
        )
        for index in knapsack[:item_count]:
            length = lengths[order[index]]
            fraction = min(1.0, free_capacity / length)
            bound += fraction * profits[index]
            group_subgradients[groups[order[index]]] += fraction
            for i in range(shared_offsets[index], shared_offsets[index + 1]):
                concept_subgradients[shared_concepts[i]] += fraction
            free_capacity -= length
            critical_ratio = profits[index] / length if free_capacity <= 0 else 0.0
        if bound < required_gain:
            return 0
        remaining_count = 0
        for index in range(open_count):
            if bound + profits[index] - critical_ratio * lengths[order[index]] < required_gain:
                exclusive_gains[index] = -np.inf
            remaining_count += exclusive_gains[index] > -np.inf
        if not remaining_count or not _update_multipliers(
            problem, workspace, concept_count, group_count, bound - required_gain + 1
        ):
            break

    branch_index = knapsack[0] if item_count else 0
    for index in knapsack[:item_count]:
        if (
            profits[index] - critical_ratio * lengths[order[index]]
            > profits[branch_index] - critical_ratio * lengths[order[branch_index]]
        ):
            branch_index = index
    if remaining_count:
        order[branch_index], order[open_count - 1] = order[open_count - 1], order[branch_index]
        exclusive_gains[branch_index], exclusive_gains[open_count - 1] = (
            exclusive_gains[open_count - 1],
            exclusive_gains[branch_index],
        )
    return _partition_open(order, open_count, exclusive_gains)


@no_alloc_kernel
def _partition_open(order: IntArray, open_count: int, exclusive_gains: Float64Array) -> int:
    """Move to the front, in order, the sentences of `order[:open_count]` with finite `exclusive_gains`.

    Return their count. `exclusive_gains` is parallel to `order` on entry and is not reordered.
    """
    kept_count = 0
    for index in range(open_count):
        if exclusive_gains[index] > -np.inf:
            order[index], order[kept_count] = order[kept_count], order[index]
            kept_count += 1
    return kept_count


@no_alloc_kernel
def _populate_workspace(
    problem: CoverageProblem, workspace: _Workspace, order: IntArray, open_count: int, cover_counts: IntArray
) -> tuple[int, int]:
    """Fill `workspace` for the sentences `order[:open_count]`, ignoring concepts with nonzero `cover_counts`.

    Return the number of concepts and the number of groups that need a multiplier.
    """
    concepts, offsets, weights, _, _, groups, bonuses = problem
    (
        shared_concepts,
        shared_offsets,
        relaxed_concepts,
        relaxed_groups,
        group_by_concept,
        group_sizes,
        _,
        exclusive_gains,
        _,
        _,
        group_multipliers,
        _,
        _,
    ) = workspace
    concept_count = group_count = entry_count = 0
    for sentence in order[:open_count]:
        group = groups[sentence]
        group_sizes[group] += 1
        if group_sizes[group] == 2:
            relaxed_groups[group_count] = group
            group_count += 1
        for concept in concepts[offsets[sentence] : offsets[sentence + 1]]:
            if group_by_concept[concept] == _NO_GROUP:
                group_by_concept[concept] = _NO_GROUP if cover_counts[concept] else group
            elif group_by_concept[concept] != group and group_by_concept[concept] != _MULTIPLE_GROUPS:
                group_by_concept[concept] = _MULTIPLE_GROUPS
                relaxed_concepts[concept_count] = concept
                concept_count += 1
    for index in range(open_count):
        sentence = order[index]
        if group_sizes[groups[sentence]] == 1:
            group_sizes[groups[sentence]], group_multipliers[groups[sentence]] = 0, 0.0
        gain = bonuses[sentence]
        for concept in concepts[offsets[sentence] : offsets[sentence + 1]]:
            if group_by_concept[concept] == _MULTIPLE_GROUPS:
                shared_concepts[entry_count] = concept
                entry_count += 1
            elif not cover_counts[concept]:
                group_by_concept[concept] = _NO_GROUP
                gain += weights[concept]
        shared_offsets[index + 1] = entry_count
        exclusive_gains[index] = gain if gain > 0 or entry_count > shared_offsets[index] else -np.inf
    for concept in relaxed_concepts[:concept_count]:
        group_by_concept[concept] = _NO_GROUP
    for group in relaxed_groups[:group_count]:
        group_sizes[group] = 0
    return concept_count, group_count


@no_alloc_kernel
def _fill_knapsack(
    knapsack: IntArray, profits: Float64Array, lengths: IntArray, order: IntArray, open_count: int, capacity: int
) -> int:
    """Write to `knapsack` the fewest indices that fill `capacity`, in descending order of positive profit per word.

    Return their count. The indices refer to `order[:open_count]` and `profits`; `lengths` is indexed by sentence.
    """
    item_count, total_length, min_ratio = 0, 0, 0.0
    for index in range(open_count):
        length = lengths[order[index]]
        if profits[index] <= min_ratio * length:
            continue
        slot = item_count
        while slot and profits[knapsack[slot - 1]] * length < profits[index] * lengths[order[knapsack[slot - 1]]]:
            knapsack[slot] = knapsack[slot - 1]
            slot -= 1
        knapsack[slot] = index
        item_count, total_length = item_count + 1, total_length + length
        while total_length - lengths[order[knapsack[item_count - 1]]] >= capacity:
            item_count -= 1
            total_length -= lengths[order[knapsack[item_count]]]
        if total_length >= capacity:
            min_ratio = profits[knapsack[item_count - 1]] / lengths[order[knapsack[item_count - 1]]]
    return item_count


@no_alloc_kernel
def _update_multipliers(
    problem: CoverageProblem, workspace: _Workspace, concept_count: int, group_count: int, bound_gap: float
) -> bool:
    """Apply one projected Polyak step, scaled by the concept weights, to the multipliers in `workspace`.

    The step covers the first `concept_count` relaxed concepts and `group_count` relaxed groups, and aims to lower the
    bound by `bound_gap`. Return False if the multipliers are already optimal.
    """
    weights, concept_multipliers, group_multipliers = (
        problem.weights,
        workspace.concept_multipliers,
        workspace.group_multipliers,
    )
    concept_subgradients, group_subgradients = workspace.concept_subgradients, workspace.group_subgradients
    norm, max_weight = 0.0, 1.0
    for concept in workspace.relaxed_concepts[:concept_count]:
        subgradient = concept_subgradients[concept]
        max_weight = max(max_weight, weights[concept])
        if concept_multipliers[concept] > 0 if subgradient > 0 else concept_multipliers[concept] < weights[concept]:
            norm += weights[concept] * subgradient * subgradient
    for group in workspace.relaxed_groups[:group_count]:
        if group_subgradients[group] > 0 or group_multipliers[group] > 0:
            norm += max_weight * group_subgradients[group] ** 2
    if norm < 1e-9:
        return False
    step_size = bound_gap / norm
    for concept in workspace.relaxed_concepts[:concept_count]:
        multiplier = concept_multipliers[concept] - step_size * weights[concept] * concept_subgradients[concept]
        concept_multipliers[concept] = min(max(multiplier, 0.0), weights[concept])
    for group in workspace.relaxed_groups[:group_count]:
        group_multipliers[group] = max(
            group_multipliers[group] + step_size * max_weight * group_subgradients[group], 0.0
        )
    return True
