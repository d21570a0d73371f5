"""The coverage problem."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.signedinteger[Any]]


class CoverageProblem(NamedTuple):
    """Select sentences within `budget`, at most one per group, to maximize covered concept weight plus bonuses.

    Sentence j contains the distinct concepts `concepts[offsets[j]:offsets[j + 1]]`. `weights` is indexed by concept;
    `lengths`, `groups` and `bonuses` by sentence. All numbers are integers, so that ties break identically on every
    machine: weights are non-negative, lengths are positive, and group ids are non-negative and less than the sentence
    count.
    """

    concepts: IntArray
    offsets: IntArray
    weights: IntArray
    lengths: IntArray
    budget: int
    groups: IntArray
    bonuses: IntArray

    def get_concepts(self, sentence: int) -> list[int]:
        """Return the concept ids of the sentence with index `sentence`."""
        return self.concepts[self.offsets[sentence] : self.offsets[sentence + 1]].tolist()

    def compute_value(self, sentences: Iterable[int]) -> int:
        """Return the objective value of the indices `sentences`, without checking feasibility."""
        selected = list(sentences)
        covered = {concept for sentence in selected for concept in self.get_concepts(sentence)}
        return int(self.weights[list(covered)].sum() + self.bonuses[selected].sum())


class Solution(NamedTuple):
    """The selected sentence indices and their objective value."""

    sentences: list[int]  # ascending
    value: int
    optimal: bool  # proven; False when the search reached its limit
