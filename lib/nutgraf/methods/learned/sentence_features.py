"""Model-independent sentence features: article weights, centrality and relevance to the query."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import (
    HASH_MULTIPLIER,
    BoolArray,
    FloatArray,
    HashArray,
    IntArray,
    RaggedArray,
    count_groups_per_id,
    divide_by_maximum,
    factorize_keys,
)
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster
from nutgraf.text.terms import count_preceding

_SINGLE_OCCURRENCE_WEIGHT = 0.5  # approximate weight of a term that occurs once
_SHINGLE_SIZE = 4  # words
_MISSING_DATE = "-0001-01-01"  # before any date, even a placeholder in the year 0


class SentenceFeatures(NamedTuple):
    """Arrays indexed by sentence of the cluster, unless a field's comment states otherwise."""

    is_body_text: BoolArray
    article_weights: FloatArray  # by article; sums to the number of independent reports
    days: IntArray  # by article: day number of its date, or 0 if undated
    position: IntArray  # index among the body sentences of the article
    centrality: FloatArray  # 0 to 1: how frequent its terms are across articles, weighted by position
    bigram_centrality: FloatArray  # the same for its bigrams, less the weight of their occurrence in this sentence
    query_term_weights: FloatArray  # by term: its fraction of the weight of the query terms in the cluster
    relevance: FloatArray  # sum of `query_term_weights` over the terms of the sentence


def compute_sentence_features(cluster: Cluster, is_body_text: BoolArray, query: str | None) -> SentenceFeatures:
    """Return the features of each sentence of `cluster`, with relevance to the optional `query`.

    `is_body_text` is indexed by sentence and marks those that contribute to weights.
    """
    position, article_weights = (
        count_preceding(is_body_text, cluster.position),
        compute_article_weights(cluster, is_body_text),
    )
    content_terms = cluster.terms.select_distinct(np.arange(len(cluster)), ~cluster.is_stop_term)
    weighting = cluster.article, article_weights, is_body_text, position, cluster.terms.offsets
    centrality = _compute_centrality(
        content_terms.values, content_terms.offsets, len(cluster.is_stop_term), 0.0, *weighting
    )
    bigrams, first_terms, _ = cluster.bigrams
    bigram_centrality = _compute_centrality(
        bigrams.values, bigrams.offsets, len(first_terms), _SINGLE_OCCURRENCE_WEIGHT, *weighting
    )
    query_term_weights: FloatArray = np.zeros(len(cluster.is_stop_term))
    relevance: FloatArray = np.zeros(len(cluster))
    if query:
        query_term_weights = _compute_query_term_weights(cluster, content_terms, is_body_text, query)
        relevance = content_terms.sum_weights(query_term_weights)
    days = np.array([_get_day_number(article.date) for article in cluster.articles], np.int64)
    return SentenceFeatures(
        is_body_text, article_weights, days, position, centrality, bigram_centrality, query_term_weights, relevance
    )


@lru_cache(maxsize=4096)
def _get_day_number(date: str | None) -> int:
    """Return the positive day number of the ISO `date`, or 0 for None."""
    return int((np.datetime64(date or _MISSING_DATE, "D") - np.datetime64(_MISSING_DATE)).astype(int))


def compute_article_weights(cluster: Cluster, is_body_text: BoolArray) -> FloatArray:
    """Return a weight per article of `cluster`: 1 / k, where k is the median article frequency of its shingles.

    So k copies of an article have a total weight of 1. Only sentences marked in `is_body_text` are used.
    """
    return _compute_inverse_medians(*_hash_shingles(*cluster.terms, cluster.article_offsets, is_body_text))


def _compute_query_term_weights(
    cluster: Cluster, content_terms: RaggedArray, is_body_text: BoolArray, query: str
) -> FloatArray:
    """Return, indexed by term, the inverse sentence frequency of each term of `query`, normalized to sum to 1.

    Frequencies count the rows of `content_terms` marked in `is_body_text`. Any other term has weight 0.
    """
    query_term_weights, terms = np.zeros(len(cluster.is_stop_term)), cluster.look_up_query_terms(query)
    is_counted = is_body_text[content_terms.get_row_indices()]
    frequencies = np.bincount(content_terms.values, is_counted, len(query_term_weights))[terms]
    query_term_weights[terms] = np.log((is_body_text.sum() + 1) / np.maximum(frequencies, 1)) * (frequencies > 0)
    return query_term_weights / max(query_term_weights.sum(), 1e-9)


@kernel
def _hash_shingles(
    terms: IntArray, offsets: IntArray, article_offsets: IntArray, is_body_text: BoolArray
) -> tuple[HashArray, IntArray]:
    """Return the values and offsets of a ragged array of each article's word shingle hashes.

    `terms` and `offsets` hold each sentence's terms; only sentences marked in `is_body_text` are used. Each sentence's
    first shingle is kept, and half of the others, sampled by hash so that copies sample identically.
    """
    keys, key_offsets = np.empty(len(terms) + 1, np.uint64), np.zeros(len(article_offsets), np.int64)
    key_count = 0
    for article in range(len(article_offsets) - 1):
        for sentence in range(article_offsets[article], article_offsets[article + 1]):
            if is_body_text[sentence]:
                for start in range(
                    offsets[sentence], max(offsets[sentence + 1] - _SHINGLE_SIZE, offsets[sentence]) + 1
                ):
                    key = np.uint64(1)
                    for i in range(start, min(start + _SHINGLE_SIZE, offsets[sentence + 1])):
                        key = (key + np.uint64(terms[i])) * HASH_MULTIPLIER
                    keys[key_count] = key
                    key_count += start == offsets[sentence] or key >> np.uint64(63) == 0
        key_offsets[article + 1] = key_count
    return keys[:key_count], key_offsets


@kernel
def _compute_inverse_medians(keys: HashArray, offsets: IntArray) -> FloatArray:
    """Return, by row of the ragged array (`keys`, `offsets`), 1 / the median row frequency of its keys, or 0 if empty.

    The median is found by binary search between 1 and the row count.
    """
    ids, first_indices = factorize_keys(keys)
    inverse_medians = np.zeros(len(offsets) - 1)
    article_counts = count_groups_per_id(ids, offsets, np.arange(len(offsets) - 1), len(first_indices))
    for article in range(len(inverse_medians)):
        row = ids[offsets[article] : offsets[article + 1]]
        low, high = 1, len(inverse_medians)
        while low < high:
            middle, at_least_middle_count = (low + high + 1) // 2, 0
            for key_id in row:
                at_least_middle_count += article_counts[key_id] >= middle
            low, high = (middle, high) if 2 * at_least_middle_count > len(row) else (low, middle - 1)
        inverse_medians[article] = (len(row) > 0) / low
    return inverse_medians


@kernel
def _compute_centrality(
    terms: IntArray,
    offsets: IntArray,
    term_count: int,
    discount: float,
    articles: IntArray,
    article_weights: FloatArray,
    is_body_text: BoolArray,
    position: IntArray,
    word_offsets: IntArray,
) -> FloatArray:
    """Return, from 0 to 1, the weight per word of each sentence in the ragged array (`terms`, `offsets`).

    A term's first occurrence in an article is weighted by sentence position, and each later one adds a small constant;
    its total is less `discount`. `articles`, `is_body_text`, `position` and `word_offsets` are indexed by sentence.
    """
    weights, last_article = np.zeros(term_count), np.zeros(term_count, np.int32)
    for sentence, article in enumerate(articles):
        weight = article_weights[article] * is_body_text[sentence]
        first_weight = weight * (0.4 + 0.6 / np.sqrt(1 + position[sentence]))
        for i in range(offsets[sentence], offsets[sentence + 1] if weight else 0):
            weights[terms[i]] += 0.1 * weight if last_article[terms[i]] == article + 1 else first_weight
            last_article[terms[i]] = article + 1
    centrality = np.empty(len(articles))
    for sentence in range(len(articles)):
        total = 0.0
        for i in range(offsets[sentence], offsets[sentence + 1]):
            total += max(weights[terms[i]] - discount, 0)
        centrality[sentence] = total * (
            is_body_text[sentence] / (word_offsets[sentence + 1] - word_offsets[sentence] + 8)
        )
    divide_by_maximum(centrality)
    return centrality
