"""Greedy sentence selection under a word budget."""

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import CandidatePool
from nutgraf.methods.common.graph import compute_degrees
from nutgraf.methods.common.matrix import divide_or_zero
from nutgraf.numeric.arrays import FloatArray


class GreedySelector:
    """A summary built one sentence at a time.

    `selected` lists pool indices. `is_available` marks, by pool index, the sentences that can still be added.
    """

    def __init__(self, pool: CandidatePool) -> None:
        self.pool = pool
        self.selected: list[int] = []
        self.remaining_words = pool.word_budget
        self.is_available = pool.eligible.copy()

    @property
    def is_full(self) -> bool:
        """Return whether no further sentence can be added."""
        return not self.is_available.any()

    def add_sentence(self, pool_index: int) -> None:
        """Select the sentence at `pool_index`, and mark those that no longer fit as unavailable."""
        self.selected.append(pool_index)
        self.remaining_words -= self.pool.lengths.item(pool_index)
        self.is_available[pool_index] = False
        self.is_available &= self.pool.lengths <= self.remaining_words

    def add_best_sentence(self, scores: FloatArray) -> int:
        """Select the available sentence with the highest of `scores` (by pool index) and return its pool index.

        The earliest sentence wins a tie. The selector must not be full.
        """
        (available_indices,) = self.is_available.nonzero()
        best_index = available_indices.item(scores[available_indices].argmax())
        self.add_sentence(best_index)
        return best_index

    def to_selection(self, objective: float | None = None) -> Selection:
        """Return the selected sentences as a `Selection` with the objective value `objective`."""
        return make_selection(self.pool, self.selected, objective)


def make_selection(
    pool: CandidatePool, pool_indices: list[int], objective: float | None = None, extra_message: str | None = None
) -> Selection:
    """Return a `Selection` of the sentences at `pool_indices`, converted to cluster indices.

    Its objective value is `objective`, and its message joins the messages of `pool` and `extra_message`.
    """
    message = "; ".join(filter(None, (*pool.messages, extra_message))) or None
    return Selection(
        [pool.sentence_indices.item(pool_index) for pool_index in pool_indices], objective, message=message
    )


def select_by_rank(pool: CandidatePool, scores: FloatArray, max_similarity: float) -> Selection:
    """Select sentences of `pool` by descending `scores` (by pool index) until none fits the budget.

    A sentence whose cosine with a selected one exceeds `max_similarity` is skipped.
    """
    selector = GreedySelector(pool)
    while not selector.is_full:
        best_index = selector.add_best_sentence(scores)
        selector.is_available &= np.minimum(pool.compute_similarities_to(best_index), 1) <= max_similarity
    return selector.to_selection()


def select_with_diversity_penalty(
    pool: CandidatePool, scores: FloatArray, graph: FloatArray, penalty: float
) -> Selection:
    """Select sentences of `pool` greedily by `scores` (by pool index), penalizing neighbours of selected ones.

    Selecting i lowers each score j by `penalty` times the initial score of i times the transition probability from j to
    i in `graph`.
    """
    selector, penalized_scores, degrees = GreedySelector(pool), scores.copy(), compute_degrees(graph)
    while not selector.is_full:
        best_index = selector.add_best_sentence(penalized_scores)
        penalized_scores -= penalty * scores[best_index] * divide_or_zero(graph[:, best_index], degrees)
    return selector.to_selection()
