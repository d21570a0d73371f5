"""Latent semantic analysis: the top sentence of each singular vector in turn.

Gong and Liu 2001, "Generic Text Summarization Using Relevance Measure and Latent Semantic Analysis".
"""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector
from nutgraf.methods.common.lanczos import iterate_singular_vectors
from nutgraf.methods.common.matrix import Weighting
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    weighting: Weighting = "binary"
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words`: the top one of each singular vector in order.

    A singular vector's sign is arbitrary, so entries are compared by magnitude. The vectors are reused cyclically.
    """
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    selector = GreedySelector(pool)
    for vector in cycle(iterate_singular_vectors(pool.build_matrix(parameters.weighting))):
        selector.add_best_sentence(np.abs(vector))
        if selector.is_full:
            break
    return selector.to_selection()
