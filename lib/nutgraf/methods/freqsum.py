"""Sentences by the mean probability of their content words, without near copies.

Nenkova, Vanderwende and McKeown 2006, "A Compositional Context Sensitive Multi-document Summarizer".
"""

from dataclasses import dataclass

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import select_by_rank
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    redundancy: float = bounded(0.5, 0, 1)
    least_words: int = bounded(15)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by mean term probability, skipping redundant ones."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    return select_by_rank(pool, pool.compute_mean_weights(pool.compute_term_probabilities()), parameters.redundancy)
