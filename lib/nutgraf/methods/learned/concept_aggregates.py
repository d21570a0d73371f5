"""Statistics over the occurrences of each concept in a cluster."""

from typing import NamedTuple

import numpy as np

from nutgraf.methods.learned.sentence_features import SentenceFeatures
from nutgraf.numeric.arrays import FloatArray, IntArray, divide_by_maximum
from nutgraf.numeric.kernels import kernel
from nutgraf.text import lexicon
from nutgraf.text.cluster import Cluster
from nutgraf.text.tokens import ByteArray

# The aggregate columns. Fractions of the articles that contain the concept, by its first position in each:
ARTICLE_FRACTION, IN_FIRST, IN_FIRST_THREE, POSITION_WEIGHTED, RELATIVE_POSITION_WEIGHTED, IN_CENTRAL_ARTICLES = range(
    6
)
# Over all its occurrences: the frequency, then means, then maxima.
FREQUENCY, CENTRALITY, RELEVANCE, REPORTED, QUOTED, CAPITALISED, TOKEN_POSITION, CLAUSE = range(6, 14)
MAX_CENTRALITY, MAX_RELEVANCE, MAX_POSITION_WEIGHT, EARLIEST, LATEST = range(14, 19)
TITLES, RELEVANT_FREQUENCY, RANK = range(19, 22)
AGGREGATE_COUNT = 22


class OccurrenceTables(NamedTuple):
    """The context of each word of a cluster."""

    offsets: IntArray  # in words: of the sentences, then of the titles
    articles: IntArray  # by sentence
    sentence_table: FloatArray
    occurrence_table: FloatArray
    article_fractions: FloatArray  # by article: its share of the article weights
    title_fractions: FloatArray  # the same among the articles with a title; all 0 if there is none
    report_count: float  # the number of independent reports


def build_occurrence_tables(cluster: Cluster, features: SentenceFeatures) -> OccurrenceTables:
    """Return the tables of `cluster`, whose sentences have `features`."""
    word_offsets, sentences = cluster.terms.offsets, cluster.sentences
    return OccurrenceTables(
        np.concatenate((word_offsets, cluster.titles.offsets[1:])),
        cluster.article,
        _build_sentence_table(features, cluster.article, cluster.surface.flag_union),
        _build_occurrence_table(cluster.flags, sentences.quote_states, sentences.offsets, word_offsets.item(-1)),
        *_compute_article_fractions(features.article_weights, cluster.titles.offsets),
    )


@kernel
def _compute_article_fractions(weights: FloatArray, title_offsets: IntArray) -> tuple[FloatArray, FloatArray, float]:
    """Return the last three fields of OccurrenceTables for the articles' `weights` and `title_offsets`."""
    total = titled_total = 0.0
    for article, weight in enumerate(weights):
        total, titled_total = (
            total + weight,
            titled_total + weight * (title_offsets[article + 1] > title_offsets[article]),
        )
    article_fractions, title_fractions = np.empty(len(weights)), np.empty(len(weights))
    for article, weight in enumerate(weights):
        article_fractions[article], title_fractions[article] = (
            weight / total,
            weight / titled_total if titled_total else 0,
        )
    return article_fractions, title_fractions, total


@kernel
def _build_sentence_table(features: SentenceFeatures, articles: IntArray, flag_unions: lexicon.FlagArray) -> FloatArray:
    """Return the 8 x sentence count table that `aggregate_features` reads. The last two arrays are by sentence.

    Rows: body text flag, position, article length, article centrality, centrality, relevance, reported speech flag and
    date quantile.
    """
    days, relevance = features.days, features.relevance.copy()
    lengths, article_centrality = np.zeros(len(days)), np.zeros(len(days))
    for sentence, article in enumerate(articles):
        lengths[article] += features.is_body_text[sentence]
        article_centrality[article] += features.centrality[sentence] * (features.position[sentence] < 5)
    quantiles, first_dated, start = np.full(len(days), 0.5), 0, 0
    for article, day in enumerate(days):  # undated articles come first in reading order
        article_centrality[article] /= min(max(lengths[article], 1), 5)
        first_dated += day == 0
        if article + 1 == len(days) or days[article + 1] != day:
            if day and days[first_dated] < days[-1]:
                quantiles[start : article + 1] = (start + article + 1 - 2 * first_dated) / (
                    2 * (len(days) - first_dated)
                )
            start = article + 1
    divide_by_maximum(article_centrality)
    divide_by_maximum(relevance)
    table = np.empty((8, len(articles)), np.float32)
    for sentence, article in enumerate(articles):
        table[0, sentence], table[1, sentence] = features.is_body_text[sentence], features.position[sentence]
        table[2, sentence], table[3, sentence] = max(lengths[article], 1), article_centrality[article]
        table[4, sentence], table[5, sentence] = features.centrality[sentence], relevance[sentence]
        table[6, sentence], table[7, sentence] = flag_unions[sentence] & lexicon.SPEECH != 0, quantiles[article]
    return table


@kernel
def _build_occurrence_table(
    flags: lexicon.FlagArray, quoting: ByteArray, token_offsets: IntArray, word_count: int
) -> FloatArray:
    """Return a `word_count` x 4 table with QUOTED, CAPITALISED, TOKEN_POSITION and CLAUSE for each word occurrence.

    `flags` and `quoting` are indexed by token, and `token_offsets` delimits the sentences.
    """
    table = np.zeros((word_count, 4), np.float32)
    word = 0
    for sentence in range(len(token_offsets) - 1):
        start, end = token_offsets[sentence], token_offsets[sentence + 1]
        pause_count = 0
        for token in range(start, end):
            pause_count += flags[token] & lexicon.PAUSE != 0
            if flags[token] & lexicon.WORD:
                table[word, 0] = quoting[token] != 0
                table[word, 1] = flags[token] & lexicon.CAPITALISED != 0
                table[word, 2] = (token - start) / (end - start)
                table[word, 3] = min(pause_count, 3) / 3
                word += 1
    return table


@kernel
def aggregate_features(stream: IntArray, concept_count: int, tables: OccurrenceTables) -> FloatArray:
    """Return a `concept_count` x AGGREGATE_COUNT table of statistics over the occurrences of each concept.

    `stream` has a concept id or -1 for each word of `tables`.
    """
    offsets, articles, sentence_table, occurrence_table, article_fractions, title_fractions, report_count = tables
    aggregates, last_article = (
        np.zeros((concept_count, AGGREGATE_COUNT), np.float32),
        np.full(concept_count, -1, np.int64),
    )
    for sentence, article in enumerate(articles):
        if not sentence_table[0, sentence]:
            continue
        position, length, article_centrality = (
            sentence_table[1, sentence],
            sentence_table[2, sentence],
            sentence_table[3, sentence],
        )
        centrality, relevance = sentence_table[4, sentence], sentence_table[5, sentence]
        is_reported_speech, date_quantile = sentence_table[6, sentence], sentence_table[7, sentence]
        fraction, position_weight = np.float32(article_fractions[article]), np.float32(1 / np.sqrt(1 + position))
        for word in range(offsets[sentence], offsets[sentence + 1]):
            if stream[word] < 0:
                continue
            row = aggregates[stream[word]]
            if last_article[stream[word]] != article:
                last_article[stream[word]] = article
                row[ARTICLE_FRACTION] += fraction
                row[IN_FIRST] += fraction * (position == 0)
                row[IN_FIRST_THREE] += fraction * (position < 3)
                row[POSITION_WEIGHTED] += fraction * position_weight
                row[RELATIVE_POSITION_WEIGHTED] += fraction * (1 - position / length)
                row[IN_CENTRAL_ARTICLES] += fraction * article_centrality * article_centrality
            row[FREQUENCY] += fraction
            row[CENTRALITY] += fraction * centrality
            row[RELEVANCE] += fraction * relevance
            row[REPORTED] += fraction * is_reported_speech
            for column in range(4):
                row[QUOTED + column] += fraction * occurrence_table[word, column]
            row[MAX_CENTRALITY] = max(row[MAX_CENTRALITY], centrality)
            row[MAX_RELEVANCE] = max(row[MAX_RELEVANCE], relevance)
            row[MAX_POSITION_WEIGHT] = max(row[MAX_POSITION_WEIGHT], position_weight)
            row[EARLIEST] = max(row[EARLIEST], 1 - date_quantile)
            row[LATEST] = max(row[LATEST], date_quantile)
    for article in range(len(article_fractions)):
        for concept in stream[offsets[len(articles) + article] : offsets[len(articles) + article + 1]]:
            if concept >= 0:
                aggregates[concept, TITLES] += title_fractions[article]
    for concept in range(concept_count):
        row = aggregates[concept]
        frequency = max(row[FREQUENCY], np.float32(1e-9))
        row[RELEVANT_FREQUENCY] = np.sqrt(np.sqrt(row[RELEVANCE]))
        row[RANK] = 1 / (1 + row[ARTICLE_FRACTION] * min(report_count, 25))
        row[FREQUENCY] = np.sqrt(np.sqrt(frequency))
        for column in range(CENTRALITY, MAX_CENTRALITY):
            row[column] /= frequency
        for column in range(FREQUENCY):
            row[column] = np.sqrt(row[column])
        row[TITLES] = np.sqrt(min(row[TITLES], 1))
    return aggregates
