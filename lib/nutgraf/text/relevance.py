"""The relevance of a whole cluster to a query, on a scale that is the same for every cluster."""

from typing import NamedTuple

import numpy as np

from nutgraf.text import keywords, lexicon, queries, stemming
from nutgraf.text.cluster import Cluster

_HALF_SATURATION_FREQUENCY = 0.5  # see `keywords.compute_term_frequencies` for the unit
_DISTINCTIVE_WEIGHT_FRACTION = 0.8  # of the highest weight in the query
_MIN_RELEVANCE = 1e-6


class QueryMatch(NamedTuple):
    """How well a cluster matches a query. The defaults stand for no query."""

    relevance: float | None = None  # 0 if the cluster does not match, and always below 1
    message: str | None = None  # names the distinctive query words that the cluster lacks


def match_query(cluster: Cluster, query: str | None) -> QueryMatch:
    """Return the match of `cluster` with the optional `query`.

    The relevance is the mean of the query terms' saturated frequencies, weighted by IDF; a name has the highest IDF. It
    is 0 if the cluster has none of the distinctive terms and less than half of the query's weight, or if `query` has no
    content word. With no `query`, both fields are None.
    """
    if not query:
        return QueryMatch()
    words = queries.extract_query_words(query, cluster.language)
    words_by_stem = dict(zip(stemming.stem_words(words, cluster.language), words, strict=True))
    if not words_by_stem:
        return QueryMatch(0.0, "the query has only question words and stop words")
    words, names = list(words_by_stem.values()), queries.find_names(query)
    stem_keys = np.array(list(map(lexicon.hash_string, words_by_stem)), np.uint64)
    weights = np.where([word in names for word in words], keywords.MAX_IDF, keywords.estimate_idf(cluster, stem_keys))
    (terms,) = np.isin(cluster.term_keys, stem_keys).nonzero()
    term_frequencies = cluster.get_cached(keywords.compute_term_frequencies)[terms]
    frequencies_by_key = dict(zip(cluster.term_keys[terms].tolist(), term_frequencies.tolist(), strict=True))
    frequencies = np.array([frequencies_by_key.get(key, 0.0) for key in stem_keys.tolist()])
    is_present, is_distinctive = frequencies > 0, weights >= _DISTINCTIVE_WEIGHT_FRACTION * weights.max()
    missing_words = [words[index] for index in (is_distinctive & ~is_present).nonzero()[0]]
    message = f"the articles do not mention {queries.format_words(missing_words)}" if missing_words else None
    if not (is_present & is_distinctive).any() and np.average(is_present, weights=weights) < 0.5:
        return QueryMatch(0.0, message)
    relevance = np.average(frequencies / (frequencies + _HALF_SATURATION_FREQUENCY), weights=weights)
    return QueryMatch(max(round(float(relevance), 6), _MIN_RELEVANCE), message)
