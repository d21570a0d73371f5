"""Greedy on the sum of `swap`'s word score and sentence score: the ablation that its paper compares with."""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common import swap_objective
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.methods.common.matrix import divide_or_zero
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters(swap_objective.Parameters):
    word_share: float = bounded(0.5, 0, 1)
    length_exponent: float = bounded(0.5, 0, 2)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` greedily by gain / length^`length_exponent`.

    The objective is a weighted sum of O and U, each normalized so that the best single sentence scores 1.
    """
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    objective, pool_indices = swap_objective.build_objective(pool, parameters), np.arange(len(pool))
    max_singleton_scores = swap_objective.score_additions(objective, pool_indices[:0], pool_indices).max(axis=0)
    weights = divide_or_zero(np.array([parameters.word_share, 1 - parameters.word_share]), max_singleton_scores)
    selector, value, costs = GreedySelector(pool), 0.0, pool.lengths**parameters.length_exponent
    values = np.zeros(len(pool))
    while not selector.is_full:
        scores = swap_objective.score_additions(
            objective, np.array(selector.selected, np.int64), pool_indices[selector.is_available]
        )
        values[selector.is_available] = (scores * weights).sum(axis=1)
        value = values.item(selector.add_best_sentence((values - value) / costs))
    return selector.to_selection(value)
