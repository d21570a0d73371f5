"""PageRank on the graph of sentence similarities.

Erkan and Radev 2004, "LexRank: Graph-based Lexical Centrality as Salience in Text Summarization".
"""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.methods.common.graph import MAX_DAMPING, compute_pagerank
from nutgraf.methods.common.greedy import select_by_rank
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    threshold: float = bounded(0.1, 0, 1)  # a cosine above it makes an edge
    continuous: bool = False  # an edge's weight is its cosine instead of 1
    damping: float = bounded(0.85, 0, MAX_DAMPING)
    redundancy: float = bounded(0.5, 0, 1)
    least_words: int = bounded(9)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by PageRank on the thresholded cosine graph."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    edges = pool.similarities > parameters.threshold
    graph = pool.similarities * edges if parameters.continuous else edges.astype(np.float32)
    return select_by_rank(pool, compute_pagerank(graph, parameters.damping), parameters.redundancy)
