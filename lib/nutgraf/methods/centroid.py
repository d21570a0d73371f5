"""MEAD: closeness to the cluster's centroid, position, and overlap with the article's first sentence.

Radev, Jing, Styś and Tam 2004, "Centroid-based summarization of multiple documents".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import CandidatePool, build_candidate_pool
from nutgraf.methods.common.greedy import select_by_rank
from nutgraf.methods.common.matrix import normalize_by_max
from nutgraf.numeric.arrays import FloatArray
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    centroid_weight: float = bounded(1.0, 0, 1000)
    position_weight: float = bounded(1.0, 0, 1000)
    overlap_weight: float = bounded(1.0, 0, 1000)
    redundancy: float = bounded(0.5, 0, 1)
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by the weighted sum of MEAD's three features."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    scores = (
        parameters.centroid_weight * normalize_by_max(compute_centroid_values(pool))
        + parameters.position_weight * compute_positional_values(cluster, pool)
        + parameters.overlap_weight * normalize_by_max(compute_first_sentence_overlaps(cluster, pool))
    )
    return select_by_rank(pool, scores, parameters.redundancy)


def compute_centroid_values(pool: CandidatePool) -> FloatArray:
    """Return C_i by pool index: the sum of the cluster-wide tf-idf of the sentence's distinct terms."""
    return pool.counts.binarize_values().dot(pool.counts.sum_columns() * pool.idf)


def compute_positional_values(cluster: Cluster, pool: CandidatePool) -> FloatArray:
    """Return P_i = (n - i + 1) / n by pool index, for the i-th of an article's n sentences."""
    sentence_counts = np.diff(cluster.article_offsets)[cluster.article[pool.sentence_indices]]
    return 1 - cluster.body_position[pool.sentence_indices] / sentence_counts


def compute_first_sentence_overlaps(cluster: Cluster, pool: CandidatePool) -> FloatArray:
    """Return F_i by pool index: the dot product of term counts with the article's first body sentence."""
    counts = pool.counts
    is_first_sentence = (cluster.body_position == 0) & ~cluster.boilerplate
    row_indices = cluster.terms.get_row_indices()
    is_first_sentence_term = is_first_sentence[row_indices]
    first_sentence_keys = np.sort(
        cluster.article[row_indices[is_first_sentence_term]] * counts.column_count
        + cluster.terms.values[is_first_sentence_term]
    )
    entry_keys = cluster.article[pool.sentence_indices[counts.rows]] * counts.column_count + counts.terms
    match_counts = first_sentence_keys.searchsorted(entry_keys, "right") - first_sentence_keys.searchsorted(entry_keys)
    return counts._replace(values=counts.values * match_counts).dot(np.ones(counts.column_count))
