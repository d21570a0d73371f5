"""The candidate days of a timeline and their features. A change to the features is a change of the model's format."""

from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.timelines.date_references import NO_DAY
from nutgraf.timelines.subject_analysis import LEAD_SENTENCE_COUNT, SubjectAnalysis

_MIN_RETROSPECTIVE_DAYS = 7


class CandidateDays(NamedTuple):
    """Arrays indexed by candidate day."""

    days: IntArray  # ascending
    features: FloatArray  # a column for each feature, from 0 to 1
    article_counts: IntArray  # of the articles that report on the day or refer to it


def extract_date_features(analysis: SubjectAnalysis, first_day: int, last_day: int) -> CandidateDays:
    """Return the days from `first_day` to `last_day`, inclusive, on which `analysis` has an event.

    Each count is relative to its maximum over these days, so a week of a disaster and twenty years of a career are on
    the same scale.
    """
    cluster, references = analysis.cluster, [r for r in analysis.references if r.day != NO_DAY]
    sentences, reference_days = np.array([r[:2] for r in references], np.int64).reshape(-1, 2).T
    is_event_date = np.array([r.is_event_date for r in references], np.bool_)
    is_calendar_date = np.array([r.kind in ("full", "month-day") for r in references], np.bool_)
    articles = cluster.article[sentences]
    delays = analysis.publication_days[articles] - reference_days
    days = np.unique(np.concatenate((reference_days[is_event_date], analysis.event_days)))
    days = days[(days != NO_DAY) & (days >= first_day) & (days <= last_day)]
    weights = analysis.article_weights * analysis.topicality

    def sum_window(item_days: IntArray, item_weights: FloatArray, start: int = 0, end: int = 0) -> FloatArray:
        """Return for each candidate the sum of the `item_weights` whose day is `start` to `end` days after it."""
        order = item_days.argsort(kind="stable")
        sums, sorted_days = np.concatenate(([0], item_weights[order].cumsum())), item_days[order]
        return sums[sorted_days.searchsorted(days + end, "right")] - sums[sorted_days.searchsorted(days + start)]

    def sum_mentions(mask: BoolArray, article_weights: FloatArray = weights, radius: int = 0) -> FloatArray:
        """Return for each candidate the weight of the articles with a reference in `mask` within `radius` days."""
        pair_days, pair_articles = np.divmod(np.unique((reference_days * len(weights) + articles)[mask]), len(weights))
        return sum_window(pair_days, article_weights[pair_articles], -radius, radius)

    everything, names_subject = np.ones(len(references), np.bool_), analysis.names_subject[sentences]
    mentions, reports = sum_mentions(everything), sum_window(analysis.event_days, weights)
    following_volume = sum_window(analysis.publication_days, weights, 0, 2)
    counts = [
        mentions,
        sum_mentions(names_subject, analysis.article_weights),
        sum_mentions(names_subject & is_event_date),
        sum_mentions(is_event_date & (cluster.body_position[sentences] < LEAD_SENTENCE_COUNT)),
        sum_mentions(is_calendar_date),
        sum_mentions(delays >= _MIN_RETROSPECTIVE_DAYS),
        sum_mentions(delays > 0),
        sum_mentions(delays < 0),
        reports,
        sum_window(analysis.publication_days, weights),
        sum_window(analysis.publication_days, weights, 1, 1),
        following_volume,
    ]
    scaled_counts = [np.log1p(count) / max(np.log1p(count.max(initial=0)), np.log(2)) for count in counts]
    # A day's fraction of the attention around it separates an event from the days of its aftermath.
    fractions = [
        mentions / (sum_mentions(everything, radius=3) + 1),
        mentions / (sum_mentions(everything, radius=30) + 1),
        reports / (sum_window(analysis.event_days, weights, -3, 3) + 1),
        following_volume / (sum_window(analysis.publication_days, weights, -7, 2) + 1),
    ]
    article_days = np.concatenate((reference_days, analysis.event_days)) * len(weights)
    pairs = np.unique(article_days + np.concatenate((articles, np.arange(len(weights)))))
    article_counts = sum_window(pairs // len(weights), np.ones(len(pairs))).astype(np.int64)
    return CandidateDays(days, np.column_stack(scaled_counts + fractions), article_counts)
