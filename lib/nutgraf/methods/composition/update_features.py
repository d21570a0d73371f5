"""How each candidate of an update compares with the previous articles. A change needs a retrained model."""

from datetime import date

import numpy as np

from nutgraf.embeddings.encoders import select_encoder
from nutgraf.methods.composition.steps import CandidateTables
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.numeric.arrays import BoolArray, FloatArray, RaggedArray
from nutgraf.text import tags
from nutgraf.text.cluster import Cluster
from nutgraf.text.novelty import compute_novelty, mark_figures, mark_terms

KNOWN_FRACTION, IS_ABOUT_LATER_DAY = 0, 11  # input columns; known terms are those of the previous openings
_OPENING_SENTENCE_COUNT, _LEAD_SENTENCE_COUNT = 8, 2  # of an article
_MAX_COMPARED_ARTICLES = 8  # the latest previous ones; more would contain most words by chance
_MAX_WEEKDAY_AGE = 3  # days before its article that a weekday can denote


def build_update_inputs(prepared: PreparedCluster, tables: CandidateTables, vectors: str | None) -> FloatArray:
    """Return the update network's input by candidate of `prepared`: the comparisons, and then `tables.inputs`.

    `vectors` is the optional path of word vectors.
    """
    cluster, sentences, previous = prepared.cluster, prepared.candidates.sentences, prepared.cluster.previous
    assert previous is not None
    first_article = max(len(previous.articles) - _MAX_COMPARED_ARTICLES, 0)
    is_compared = (previous.article >= first_article) & ~previous.boilerplate
    is_opening, is_lead = (
        is_compared & (previous.body_position < count) for count in (_OPENING_SENTENCE_COUNT, _LEAD_SENTENCE_COUNT)
    )
    in_opening, in_lead = (_mark_known_terms(cluster, previous, mask, first_article) for mask in (is_opening, is_lead))
    is_content, term_tags = ~cluster.is_stop_term, cluster.lexicon_entries.tags[cluster.term_types]
    rows = cluster.terms.select_distinct(sentences, is_content)
    titles = cluster.titles.select_distinct(tables.articles, is_content)
    is_early = ~cluster.boilerplate & (cluster.body_position < _OPENING_SENTENCE_COUNT)
    early_terms = cluster.terms.select_distinct(is_early.nonzero()[0], is_content).values
    recurrences = np.bincount(early_terms, minlength=len(is_content)) / len(cluster.articles)

    encoder, novelty = cluster.get_cached(select_encoder, vectors), cluster.get_cached(compute_novelty)
    (opening_indices,) = is_opening.nonzero()
    similarities = encoder.encode_sentences(cluster, sentences) @ encoder.encode_sentences(previous, opening_indices).T
    similarities *= 0.7 / encoder.paraphrase_threshold
    columns = np.array(
        (
            _compute_known_fractions(rows, in_opening, is_content),
            _compute_known_fractions(rows, in_lead, is_content),
            _compute_known_fractions(rows, in_opening, term_tags != ord(tags.NAME)),
            _compute_known_fractions(rows, in_opening, np.isin(term_tags, (ord(tags.PAST), ord(tags.SPEECH)))),
            _compute_known_fractions(rows, in_opening, recurrences),
            np.log1p(rows.sum_weights(~in_opening * np.maximum(recurrences - 1, 0))),
            rows.sum_weights(mark_figures(cluster) & ~in_opening) > 0,
            novelty.scores[sentences],
            novelty.has_changed_fact[sentences],
            similarities.max(axis=1, initial=0),
            similarities[:, is_lead[opening_indices]].max(axis=1, initial=0),
            [is_about_later_day(cluster, sentence) for sentence in sentences.tolist()],
        )
    )
    gaps = np.array([_count_days_since_previous(cluster, article) for article in tables.articles.tolist()])
    article_columns = (
        _compute_known_fractions(titles, in_opening, is_content),
        np.log1p(gaps.clip(0, 30)),
        gaps < 0,
        np.full(len(sentences), np.log(len(previous.articles) - first_article)),
    )
    parts = columns.T, columns.T[tables.first_candidates], np.array(article_columns).T, tables.inputs
    return np.ascontiguousarray(np.concatenate(parts, axis=1, dtype=np.float32))


def _mark_known_terms(cluster: Cluster, previous: Cluster, sentence_mask: BoolArray, first_article: int) -> BoolArray:
    """Return a mask of the terms of `cluster` in `previous`: its `sentence_mask`, or a title from `first_article`."""
    sentence_terms = previous.terms.values[sentence_mask[previous.terms.get_row_indices()]]
    title_terms = previous.titles.values[previous.titles.offsets[first_article] :]
    return np.isin(cluster.term_keys, previous.term_keys[np.concatenate((sentence_terms, title_terms))])


def _compute_known_fractions(rows: RaggedArray, is_known: BoolArray, weights: BoolArray | FloatArray) -> FloatArray:
    """Return the smoothed fraction of each of `rows` that `is_known`, by `weights`. Both are indexed by term."""
    return (rows.sum_weights(is_known * weights) + 0.25) / (rows.sum_weights(weights) + 0.5)


def _count_days_since_previous(cluster: Cluster, article: int) -> int:
    """Return the days from the last previous article of `cluster` to its `article`; 1 if either is undated."""
    assert cluster.previous is not None
    try:
        day, previous_day = (
            date.fromisoformat(item.date or "") for item in (cluster.articles[article], cluster.previous.articles[-1])
        )
    except ValueError:
        return 1
    return (day - previous_day).days


def is_about_later_day(cluster: Cluster, sentence: int) -> bool:
    """Return whether the sentence at index `sentence` of `cluster` is about a day after its last previous article.

    Its article must be later, and it must name a weekday since then, or else be the lead of an article two or more
    days later. Return False if either date is missing.
    """
    assert cluster.previous is not None
    article = cluster.article.item(sentence)
    gap, published = _count_days_since_previous(cluster, article), cluster.articles[article].date
    if gap > 0 and published and cluster.previous.articles[-1].date and tags.WEEKDAY in cluster.get_tags(sentence):
        weekdays = [word for word, tag in cluster.language.word_classes.items() if tag == tags.WEEKDAY]  # Monday first
        weekday = date.fromisoformat(published).weekday()
        later_weekdays = " ".join(weekdays[weekday - age] for age in range(min(gap, _MAX_WEEKDAY_AGE)))
        return bool(cluster.get_cached(mark_terms, later_weekdays)[cluster.terms.get_row(sentence)].any())
    return gap > 1 and cluster.body_position.item(sentence) == 0
