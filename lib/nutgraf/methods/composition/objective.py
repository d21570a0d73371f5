"""What the search gains from content and length, and pays for predicted faults."""

from math import log
from typing import NamedTuple

import numpy as np

from nutgraf.methods.composition import search
from nutgraf.methods.composition.features import (
    HAS_MISLEADING_DAY,
    HAS_STALE_FIGURE,
    LATER_ARTICLE_FRACTION,
)
from nutgraf.methods.composition.steps import CandidateTables
from nutgraf.methods.learned.objective import Parameters, compute_content_scores
from nutgraf.methods.learned.preparation import PreparedCluster


class Tradeoffs(NamedTuple):
    """In units of what 100 words are worth at the best candidates' concept weight per word."""

    opener_fault_cost: float = 0.6
    fault_cost: float = 0.6
    misleading_ratio: float = 1.0  # a misleading or outdated sentence costs this much more than another fault
    repeat_ratio: float = 1.0
    opener_choice_weight: float = 0.15
    outdated_opener_cost: float = 0.4  # if all other articles are later
    choice_weight: float = 0.06
    sentence_bonus: float = 0.1
    # The bonus for 100 words. Ten reports have enough to fill a summary; two may not, unless a long one is asked for.
    word_bonus: float = 0.5
    word_bonus_per_log_budget: float = 0.5
    word_bonus_per_log_reports: float = 0.58
    shortfall_cost: float = 0.8  # of 100 words below _MIN_BUDGET_FRACTION; a lone sentence seldom tells the story
    budget_exponent: float = 1.5  # how fast the costs of later sentences fall as the budget passes 100 words
    foreign_cost_ratio: float = 0.5  # of a later fault outside English, where predictions are less certain


_TRADEOFFS = Tradeoffs()
_MIN_BUDGET_FRACTION = 0.6
_FACTUAL_FAULT_COST = 12.0  # of a stale or conflicting figure or a misleading day; more than any sentence adds
_QUERY_ANSWER_BONUS = 6  # more than the faults of an ordinary sentence cost
_DEFAULTS = Parameters()


def build_objective(
    prepared: PreparedCluster,
    tables: CandidateTables,
    word_budget: int,
    parameters: Parameters,
) -> search.Objective:
    """Return the search objective for a summary of `prepared`, which has `tables`, in `word_budget` words."""
    # Fault costs do not shrink with the budget, so neither may the weight of a query.
    content = compute_content_scores(prepared, tables.concept_probabilities, max(word_budget, 100), parameters)
    tradeoffs, unit, inputs = _TRADEOFFS, 100 * content.top_score_per_word, tables.inputs
    scale = min(100 / word_budget, 1) ** tradeoffs.budget_exponent  # later sentences have less to add
    report_count = min(max(sum(prepared.sentence_features.article_weights.tolist()), 2), 10)
    word_bonus = (
        tradeoffs.word_bonus
        + tradeoffs.word_bonus_per_log_budget * log(max(word_budget / 100, 1))
        + tradeoffs.word_bonus_per_log_reports * log(report_count / 10)
    ) / 100
    bonuses = content.bonuses / unit + (scale * tradeoffs.sentence_bonus + word_bonus * tables.lengths)
    bonuses -= _FACTUAL_FAULT_COST * np.maximum(inputs[:, HAS_STALE_FIGURE], inputs[:, HAS_MISLEADING_DAY])
    opener_costs = tradeoffs.outdated_opener_cost * inputs[:, LATER_ARTICLE_FRACTION]
    if content.query_specificity:
        relevance = prepared.sentence_features.relevance[prepared.candidates.sentences]
        best_match = (relevance + 0.01 * bonuses).argmax()
        bonuses[best_match] += _QUERY_ANSWER_BONUS * content.query_specificity * relevance[best_match] ** 2

    opener_cost = tradeoffs.opener_fault_cost * parameters.opener_weight / _DEFAULTS.opener_weight
    cost = tradeoffs.fault_cost * parameters.context_cost / _DEFAULTS.context_cost * scale
    cost *= 1 if prepared.cluster.language.code == "en" else tradeoffs.foreign_cost_ratio
    # A repeat is also a fault, so a threshold of 1 gives a negative weight, which cancels that cost.
    tolerance = 1 if parameters.threshold is None else parameters.threshold
    repeat_cost = cost * ((1 + tradeoffs.repeat_ratio) * 10 * (1 - tolerance) - 1)
    output_weights = (
        (opener_cost, 0, opener_cost * tradeoffs.misleading_ratio, tradeoffs.opener_choice_weight),
        (cost, repeat_cost, cost * tradeoffs.misleading_ratio, scale * tradeoffs.choice_weight),
    )
    return search.Objective(
        content.weights / unit,
        np.array((bonuses - opener_costs, bonuses)),
        np.array(output_weights),
        _FACTUAL_FAULT_COST,
        int(_MIN_BUDGET_FRACTION * min(word_budget, 100)),
        tradeoffs.shortfall_cost / 100,
    )
