"""The opening sentences of the latest article, then of the next: the usual news baseline."""

from dataclasses import dataclass

import numpy as np

from nutgraf.methods.base import Selection, get_candidates
from nutgraf.settings import Settings
from nutgraf.text.cluster import Cluster


@dataclass(frozen=True)
class Parameters:
    pass


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select the leading sentences of the articles of `cluster`, latest article first, without duplicates.

    Stops at the first sentence that exceeds the remaining budget, but skips one longer than all of `settings.words`.
    """
    is_candidate = np.zeros(len(cluster), np.bool_)
    is_candidate[cluster.first_duplicate_indices[get_candidates(cluster, settings.words)]] = True
    selected: dict[int, int] = {}  # sentence index, by the index of its first duplicate
    remaining_words = settings.words
    for article in _sort_articles_by_recency(cluster):
        for sentence in range(*cluster.article_offsets[article : article + 2]):
            original_index = cluster.first_duplicate_indices.item(sentence)
            length = cluster.lengths.item(sentence)
            if is_candidate[original_index] and original_index not in selected and length <= settings.words:
                if length > remaining_words:
                    return Selection(list(selected.values()), ordered=True)
                selected[original_index] = sentence
                remaining_words -= length
    return Selection(list(selected.values()), ordered=True)


def _sort_articles_by_recency(cluster: Cluster) -> list[int]:
    """Return the article indices of `cluster` by descending date; equal dates keep their `doc_id` order."""
    return sorted(range(len(cluster.articles)), key=lambda i: cluster.articles[i].date or "", reverse=True)
