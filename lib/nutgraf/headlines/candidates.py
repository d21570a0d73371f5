"""The titles and early sentences of a cluster that a headline may come from, with their features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nutgraf.discourse import lexical_model
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster
from nutgraf.text.disclaimers import find_disclaimed_sentences
from nutgraf.text.tokens import ByteArray

TITLE, FIRST_LINE = -2, -1  # positions before an article's first body sentence
SUMMARY_OVERLAP = 0  # a feature column
_EARLY_SENTENCE_COUNT = 3  # of each article in a small cluster; a larger one has enough leads
_MAX_SMALL_CLUSTER = 4  # articles
_HEAD_TERM_COUNT = 11  # the content terms of a sentence that a headline can reach
_TERM_FEATURE_COUNT = 8
_TAG_GROUPS = ("N", "9", "VS", "XF", "D", "hHi", "I", "!", "cbBT", "t", "a")
_TAG_GROUP_INDICES = np.array(
    [next((i for i, tags in enumerate(_TAG_GROUPS) if chr(c) in tags), -1) for c in range(128)]
)
_NAME_GROUP, _VERB_GROUP = 0, 2
_LOGIT_COUNT = lexical_model.OPINION + 1
_LAYOUT_START = 2 * _TERM_FEATURE_COUNT
_TAG_START = _LAYOUT_START + 9
_LOGIT_START = _TAG_START + 2 * len(_TAG_GROUPS)
_FEATURE_COUNT = _LOGIT_START + _LOGIT_COUNT


class Candidates(NamedTuple):
    """Titles, unpunctuated first lines and sentences, by article."""

    rows: IntArray  # by candidate: article, sentence (a title has its article's first), position, start and end word
    features: FloatArray  # by (candidate, feature)
    term_weights: FloatArray  # by term id: the share of articles that have it in their title or opening


def build_candidates(cluster: Cluster, summary: Sequence[int], limit: int = 5) -> Candidates:
    """Return the `limit` most central candidates of `cluster`. `summary` holds sentence indices, opener first."""
    terms, title_offsets = cluster.titles
    is_excluded = cluster.boilerplate | cluster.get_cached(find_disclaimed_sentences)
    offsets, is_punctuated = cluster.terms.offsets, cluster.surface.has_terminal_punctuation
    rows = _list_rows(title_offsets, offsets, cluster.article_offsets, is_excluded, is_punctuated, summary[0])
    words = terms, offsets, cluster.word_tokens, cluster.tokens.type_ids, cluster.lexicon_entries.tags
    rows, sentences, features, term_weights = _compute_features(
        rows, np.array(summary, np.int64), cluster.article.item(summary[0]), limit, cluster.is_stop_term, *words
    )
    features[:, _LOGIT_START:] = lexical_model.score_sentences(cluster, sentences)[:, :_LOGIT_COUNT]
    return Candidates(rows, features, term_weights)


@kernel
def _list_rows(
    title_offsets: IntArray,
    offsets: IntArray,
    article_offsets: IntArray,
    is_excluded: BoolArray,
    is_punctuated: BoolArray,
    opener: int,
) -> IntArray:
    """Return the `Candidates.rows` of all articles, including one for the sentence `opener`.

    `title_offsets`, by article, and `offsets`, by sentence, are in words. The masks are indexed by sentence.
    """
    rows, count = np.empty((len(title_offsets) * (_EARLY_SENTENCE_COUNT + 2), 5), np.int64), 0
    sentence_count = _EARLY_SENTENCE_COUNT if len(title_offsets) - 1 <= _MAX_SMALL_CLUSTER else 1
    for article in range(len(title_offsets) - 1):
        first, position = article_offsets[article], 0
        if title_offsets[article + 1] > title_offsets[article]:
            rows[count] = (
                article,
                min(first, len(offsets) - 2),
                TITLE,
                title_offsets[article],
                title_offsets[article + 1],
            )
            count += 1
        for sentence in range(first, article_offsets[article + 1]):
            is_first_line = sentence == first and not is_punctuated[sentence]
            if is_first_line or sentence == opener or (position < sentence_count and not is_excluded[sentence]):
                row_position = FIRST_LINE if is_first_line else position
                rows[count] = article, sentence, row_position, offsets[sentence], offsets[sentence + 1]
                count, position = count + 1, position + (not is_first_line)
    return rows[:count]


@kernel
def _weigh_terms(rows: IntArray, terms: IntArray, is_stop_term: BoolArray) -> tuple[FloatArray, FloatArray]:
    """Return by term id its summed weight in the articles' `rows`, and by word of `terms` its weight in its article.

    A content term's weight in an article is 1 if it is in the title or lead, and less if it is in a later row only.
    """
    totals, weights = np.zeros(len(is_stop_term), np.float32), np.zeros(len(is_stop_term), np.float32)
    own_weights, first_row = np.empty(len(terms), np.float32), 0
    for row in range(len(rows)):
        for i in range(rows[row, 3], rows[row, 4]):
            increase = max((1.0 if rows[row, 2] <= 0 else 0.4) - weights[terms[i]], 0)
            weights[terms[i]] += increase
            totals[terms[i]] += increase * (not is_stop_term[terms[i]])
        if row + 1 == len(rows) or rows[row + 1, 0] != rows[row, 0]:
            for article_row in range(first_row, row + 1):
                for i in range(rows[article_row, 3], rows[article_row, 4]):
                    own_weights[i] = weights[terms[i]]
            for article_row in range(first_row, row + 1):
                for i in range(rows[article_row, 3], rows[article_row, 4]):
                    weights[terms[i]] = 0
            first_row = row + 1
    return totals, own_weights


@kernel
def _compute_features(
    rows: IntArray,
    summary: IntArray,
    opener_article: int,
    limit: int,
    is_stop_term: BoolArray,
    terms: IntArray,
    offsets: IntArray,
    word_tokens: IntArray,
    type_ids: IntArray,
    type_tags: ByteArray,
) -> tuple[IntArray, IntArray, FloatArray, FloatArray]:
    """Return the `limit` most central `rows`, their sentences, their features without logits, and the term weights.

    `terms` and `word_tokens` are indexed by word, and `offsets` delimits sentences in them. `type_ids` is by token.
    """
    last_article = rows[-1, 0]
    article_share = np.float32(1 / max(last_article, 1))  # of the articles other than a row's own
    totals, own_weights = _weigh_terms(rows, terms, is_stop_term)
    summary_weights, last_rows = np.zeros(len(totals), np.float32), np.full(len(totals), -1, np.int32)
    for sentence in summary[::-1]:
        for i in range(offsets[sentence], offsets[sentence + 1]):
            summary_weights[terms[i]] = 1 if sentence == summary[0] else 0.4
    features, maxima = np.zeros((len(rows), _FEATURE_COUNT), np.float32), np.full(_TERM_FEATURE_COUNT, 0.1)
    centralities = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        article, sentence, position, start, end = rows[row]
        values, term_count = features[row], 0
        for i in range(start, end):
            term, group = terms[i], _TAG_GROUP_INDICES[type_tags[type_ids[word_tokens[i]]]]
            if group >= 0 and term_count < _HEAD_TERM_COUNT:
                values[_TAG_START + 2 * group] += 0.5
                values[_TAG_START + 2 * group + 1] += i == start
            if is_stop_term[term] or last_rows[term] == row:
                continue
            last_rows[term], term_count = row, term_count + 1
            share = (totals[term] - own_weights[i]) * article_share
            # Agreement with the summary and with the other articles: of all terms, then of the first ones by kind.
            values[SUMMARY_OVERLAP] += summary_weights[term]
            values[1] += share
            if term_count <= _HEAD_TERM_COUNT:
                values[2] += share
                values[3] += share * share
                values[4] += share * (group != _NAME_GROUP)
                values[5] += share * (term_count <= 4)
                values[6] += share * (group == _VERB_GROUP)
                values[7] += summary_weights[term]
        for column in range(_TERM_FEATURE_COUNT):  # each sum becomes a mean, and a share of the highest sum
            values[_TERM_FEATURE_COUNT + column], maxima[column] = values[column], max(maxima[column], values[column])
            values[column] /= (min(term_count, _HEAD_TERM_COUNT) if column > 1 else term_count) + 2
        is_opener = sentence == summary[0] and position != TITLE
        flags = position < 0, position == FIRST_LINE, position == 0, position == 1, is_opener, article == opener_article
        for column, flag in enumerate(flags):
            values[_LAYOUT_START + column] = flag
        for column, size in enumerate((min(term_count, 25) / 10, 1 / (last_article + 1), article * article_share)):
            values[_LAYOUT_START + len(flags) + column] = size
        centralities[row] = (
            values[SUMMARY_OVERLAP] / 2 + values[2] + (0.5 if position < 0 else -position / 5) + is_opener
        )
    best_rows = np.argsort(-centralities, kind="mergesort")[:limit]
    for row in best_rows:
        for column in range(_TERM_FEATURE_COUNT):
            features[row, _TERM_FEATURE_COUNT + column] /= maxima[column]
    totals *= np.float32(1 / (last_article + 1))
    return rows[best_rows], rows[:, 1][best_rows], features[best_rows], totals
