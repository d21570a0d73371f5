"""Finds the cluster's themes as dominant sets of sentences, ranks them, and takes a sentence from each.

Li 2014, "Query-Focused Multi-Document Summarization Based on Dominant Sets Cluster".

The i-th theme extracted scores mean similarity * log2(size) + alpha^(1/i) + query words per sentence. Each theme in
turn gives its best sentence by phi * membership + (1 - phi) * mean word probability, and the probabilities of that
sentence's words are then squared.

Where the paper is silent: the iteration starts from the uniform vector; once no edge is left, each sentence is a theme;
a theme with no sentence that fits is skipped; the first theme follows the last; and the query term is 0 without a
query. A membership under `least_share` is kept if it would later grow.
"""

from dataclasses import dataclass
from itertools import cycle
from math import log2

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import CandidatePool, build_candidate_pool, build_similarity_graph
from nutgraf.methods.common.dominant_sets import DominantSet, find_dominant_sets
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.methods.common.matrix import Weighting
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    alpha: float = bounded(20.0, 0, 1e6)
    phi: float = bounded(0.8, 0, 1)
    weighting: Weighting = "counts"
    tolerance: float = bounded(1e-3, 1e-6, 0.1)  # converged: no membership changes by this fraction in one step
    least_share: float = bounded(1e-2, 1e-6, 0.5)  # a decreasing membership under this fraction of the mean counts as 0
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` from its dominant sets, in order of theme score."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words, uses_query=True)
    graph = build_similarity_graph(pool.build_matrix(parameters.weighting).normalize_rows())
    themes = list(find_dominant_sets(graph, parameters.tolerance, parameters.least_share))
    query_word_counts = np.zeros(len(pool)) if pool.query is None else pool.counts.dot(np.sign(pool.query))
    scores = [
        compute_theme_score(graph, theme.members, i, query_word_counts, parameters.alpha)
        for i, theme in enumerate(themes, 1)
    ]
    return select_representatives(pool, [themes[i] for i in np.negative(scores).argsort(kind="stable")], parameters.phi)


def compute_theme_score(
    graph: FloatArray, members: IntArray, rank: int, query_word_counts: FloatArray, alpha: float
) -> float:
    """Return S_inter + S_order + S_query (section 2.3) for the theme with the pool indices `members`.

    `graph` is the cosine matrix, `rank` the theme's 1-based extraction order, `query_word_counts` the number of query
    words in each sentence, and `alpha` the base of S_order.
    """
    member_count = len(members)
    mean_similarity = float(graph[members[:, None], members].sum()) / max(member_count * (member_count - 1), 1)
    return mean_similarity * log2(member_count) + alpha ** (1 / rank) + query_word_counts[members].sum() / member_count


def select_representatives(pool: CandidatePool, themes: list[DominantSet], phi: float) -> Selection:
    """Select one sentence of `pool` from each of `themes` in round-robin order until none fits (section 2.4).

    A sentence scores `phi` times its membership plus 1 - `phi` times its mean term probability. The probabilities of a
    selected sentence's terms are then squared. A theme with no available sentence is skipped.
    """
    selector, probabilities, theme_cycle = GreedySelector(pool), pool.compute_term_probabilities(), cycle(themes)
    while not selector.is_full:
        members, memberships = next(theme for theme in theme_cycle if selector.is_available[theme.members].any())
        scores = np.full(len(pool), -1.0)
        scores[members] = phi * memberships + (1 - phi) * pool.compute_mean_weights(probabilities)[members]
        probabilities[pool.counts.get_row_terms(selector.add_best_sentence(scores))] **= 2
    return selector.to_selection()
