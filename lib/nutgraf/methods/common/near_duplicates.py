"""Near-duplicate articles: the successive versions of one story that a wire service sends."""

import numpy as np

from nutgraf.numeric.arrays import IntArray
from nutgraf.text.cluster import Cluster

_MIN_WORDS = 8  # shorter sentences recur by chance


def find_first_versions(cluster: Cluster, min_shared_count: int) -> IntArray:
    """Return, for each article of `cluster`, the index of its first version, which is usually itself.

    An article is a version of the earlier article from which it repeats the most sentences, if it repeats at least
    `min_shared_count`; 0 disables detection. Sentences of under _MIN_WORDS words, quotations and boilerplate are not
    counted, because independent reports share them too. A version of a version gets the index of the earliest article
    in that chain.
    """
    article_count = len(cluster.articles)
    first_indices, source_articles = np.arange(article_count), cluster.article[cluster.first_duplicate_indices]
    is_repeated = (source_articles != cluster.article) & (cluster.lengths >= _MIN_WORDS)
    is_repeated &= ~cluster.boilerplate & ~cluster.surface.is_quoted
    if not 0 < min_shared_count <= np.count_nonzero(is_repeated):
        return first_indices
    max_repeat_counts: dict[int, int] = {}  # by article: sentences repeated from its best source so far
    pairs, repeat_counts = np.unique(
        cluster.article[is_repeated] * article_count + source_articles[is_repeated], return_counts=True
    )
    for pair, repeat_count in zip(pairs.tolist(), repeat_counts.tolist(), strict=True):
        article, source = divmod(pair, article_count)
        if repeat_count > max_repeat_counts.get(article, min_shared_count - 1):
            max_repeat_counts[article], first_indices[article] = repeat_count, first_indices[source]
    return first_indices
