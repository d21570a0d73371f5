"""Dominant sets by replicator dynamics: Pavan and Pelillo 2007, "Dominant Sets and Pairwise Clustering"."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.kernels import kernel

_MAX_STEPS = 2000
_MAX_REINSERTION_ROUNDS = 20


class DominantSet(NamedTuple):
    """The node indices of one dominant set, with a parallel array of membership weights."""

    members: IntArray
    memberships: FloatArray  # they sum to 1


def find_dominant_sets(graph: FloatArray, tolerance: float, min_fraction: float) -> Iterator[DominantSet]:
    """Yield disjoint dominant sets of the similarity matrix `graph`, each found among the remaining nodes.

    Once no edge remains, each remaining node is yielded as a singleton. Iteration converges when no weight changes by
    the fraction `tolerance`. A decreasing weight below `min_fraction` of the mean weight is pruned.
    """
    is_remaining = np.ones(len(graph), np.bool_)
    while is_remaining.any():
        members, memberships = _find_dominant_set(graph, is_remaining.nonzero()[0], tolerance, min_fraction)
        if not len(members):
            break
        is_remaining[members] = False
        yield DominantSet(members, memberships)
    yield from (DominantSet(singleton, np.ones(1)) for singleton in is_remaining.nonzero()[0][:, None])


@kernel
def _find_dominant_set(
    graph: FloatArray, remaining_nodes: IntArray, tolerance: float, min_fraction: float
) -> tuple[IntArray, FloatArray]:
    """Return the node indices and weights of one dominant set among `remaining_nodes`; empty if they have no edge.

    Starts from the uniform vector. A node that was pruned too early, and whose weight would now grow, is reinserted.
    """
    members, x, payoffs = (
        remaining_nodes.copy(),
        np.full(len(remaining_nodes), 1 / len(remaining_nodes)),
        np.zeros(len(graph), np.float32),
    )
    member_count = _run_replicator_dynamics(graph, members, x, len(remaining_nodes), tolerance, min_fraction)
    for _ in range(_MAX_REINSERTION_ROUNDS):
        mean_payoff, previous_count = _compute_payoffs(graph, members, x, member_count, payoffs), member_count
        for i in range(member_count):
            payoffs[members[i]] = 0
        for node in remaining_nodes:
            if payoffs[node] > mean_payoff * (1 + 2 * tolerance):
                members[member_count], x[member_count] = node, min_fraction / previous_count
                member_count += 1
        if member_count == previous_count:
            break
        member_count = _run_replicator_dynamics(graph, members, x, member_count, tolerance, min_fraction)
    return members[:member_count], x[:member_count]


@kernel
def _compute_payoffs(
    graph: FloatArray, node_indices: IntArray, x: FloatArray, member_count: int, payoffs: FloatArray
) -> float:
    """Write Ax into `payoffs` (indexed by node) and return x'Ax, where A is `graph`.

    The vector x is sparse: `x[i]` is the weight of node `node_indices[i]`, for i below `member_count`.
    """
    for j in range(len(graph)):
        payoffs[j] = 0
    for i in range(member_count):
        node_index, weight = node_indices[i], np.float32(x[i])
        for j in range(len(graph)):
            payoffs[j] += weight * graph[node_index, j]
    mean_payoff = 0.0
    for i in range(member_count):
        mean_payoff += x[i] * payoffs[node_indices[i]]
    return mean_payoff


@kernel
def _run_replicator_dynamics(
    graph: FloatArray, members: IntArray, x: FloatArray, member_count: int, tolerance: float, min_fraction: float
) -> int:
    """Iterate x_i <- x_i (Ax)_i / x'Ax in place on the first `member_count` entries of `members` and `x`.

    Returns the number of members that remain, or 0 if x'Ax is 0. A member whose weight is decreasing and below
    `min_fraction` of the mean is pruned, which avoids denormal numbers and shrinks `graph` quickly.
    """
    node_indices, payoffs = members.copy(), np.zeros(len(graph), np.float32)  # indices into the shrinking `graph`
    for _ in range(_MAX_STEPS):
        if 3 * member_count < len(graph):
            graph = _extract_subgraph(graph, node_indices, member_count)
        mean_payoff = _compute_payoffs(graph, node_indices, x, member_count, payoffs)
        if mean_payoff == 0:
            return 0
        surviving_count, change, scale, min_weight = 0, 0.0, 1 / mean_payoff, min_fraction / member_count
        for i in range(member_count):
            growth = payoffs[node_indices[i]] * scale
            if growth >= 1 or x[i] * growth >= min_weight:
                change = max(change, abs(growth - 1))
                members[surviving_count], node_indices[surviving_count], x[surviving_count] = (
                    members[i],
                    node_indices[i],
                    x[i] * growth,
                )
                surviving_count += 1
        if surviving_count == member_count and change < tolerance:
            break
        member_count = surviving_count
    return member_count


@kernel
def _extract_subgraph(graph: FloatArray, node_indices: IntArray, member_count: int) -> FloatArray:
    """Return the submatrix of `graph` for the first `member_count` of `node_indices`, renumbering those in place."""
    subgraph = np.zeros((member_count, member_count), np.float32)
    for i in range(member_count):
        for j in range(member_count):
            subgraph[i, j] = graph[node_indices[i], node_indices[j]]
    for i in range(member_count):
        node_indices[i] = i
    return subgraph
