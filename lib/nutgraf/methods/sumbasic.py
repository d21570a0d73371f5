"""Sentences by the mean probability of their words, each probability squared once its word is used.

Nenkova and Vanderwende 2005, "The Impact of Frequency on Summarization".
"""

from dataclasses import dataclass
from typing import Literal

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    score: Literal["mean", "sum"] = "mean"
    top_word: bool = True  # each selected sentence must contain the most probable word
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by term probability, squared after each use."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    probabilities = pool.compute_term_probabilities()
    score_sentences = pool.compute_mean_weights if parameters.score == "mean" else pool.counts.dot
    selector = GreedySelector(pool)
    while not selector.is_full:
        scores = score_sentences(probabilities)
        if parameters.top_word and len(probabilities):
            scores[pool.counts.rows[pool.counts.terms == probabilities.argmax()]] += scores.max()
        probabilities[pool.counts.get_row_terms(selector.add_best_sentence(scores))] **= 2
    return selector.to_selection()
