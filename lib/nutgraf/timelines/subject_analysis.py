"""What a cluster says about its subject and its days, before any model is applied."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nutgraf.methods.learned.sentence_features import compute_article_weights
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray
from nutgraf.text import keywords, lexicon
from nutgraf.text.cluster import Cluster
from nutgraf.timelines.date_references import NO_DAY, DateReference, find_date_references, get_publication_days

LEAD_SENTENCE_COUNT = 4
MAX_REPORTING_DELAY = 3  # days between an event and the articles that report it as news
_SUBJECT_NAME_COUNT = 2
_DEMONYM_SUFFIXES = ("n", "i", "ian")
_TOPIC_TERM_COUNT, _MIN_TOPIC_ARTICLES = 10, 6
_MIN_FULL_NAME_FRACTION = 0.15  # of the articles, for two words of a query to count as one name


class SubjectAnalysis(NamedTuple):
    """The inputs of date ranking and sentence selection."""

    cluster: Cluster
    references: list[DateReference]
    content_terms: RaggedArray  # by sentence: its distinct terms, without stop words
    is_subject_term: BoolArray  # by term: it is in the query or, with no query, among the most frequent names
    is_name_term: BoolArray  # by term: most of its occurrences are capitalised
    term_weights: FloatArray  # by term: its IDF, or 0 for a subject term
    event_term_weights: FloatArray  # by term: the same, but lower the more articles have it
    names_subject: BoolArray  # by sentence
    is_on_topic: BoolArray  # by sentence: it names the query's subject or, with no query, has a keyword of the cluster
    publication_days: IntArray  # this and the following are by article
    event_days: IntArray  # the day that its lead refers to, or else its publication day
    has_dated_lead: BoolArray
    article_weights: FloatArray  # k copies of an article have a total weight of 1
    topicality: FloatArray  # 0 for a passing mention of the subject, to 1 for an article about it


def analyse_cluster_subject(cluster: Cluster, query_words: Sequence[str]) -> SubjectAnalysis:
    """Return the analysis of `cluster` for the subject that `query_words`, perhaps none, name."""
    query_terms = cluster.look_up_query_terms(" ".join(query_words))
    article_count, is_body_text = len(cluster.articles), ~cluster.boilerplate
    content_terms = cluster.terms.select_distinct(np.arange(len(cluster)), ~cluster.is_stop_term)
    is_subject_term = np.zeros(len(cluster.is_stop_term), np.bool_)
    name_counts = _count_name_occurrences(cluster)
    is_subject_term[query_terms if len(query_terms) else _find_frequent_names(cluster, name_counts)] = True
    is_identifying_term, has_full_name = _match_full_names(cluster, query_terms, name_counts > 0)
    has_name_pair = not is_identifying_term.all()
    is_identifying_term &= is_subject_term
    if name_counts[is_identifying_term].any():  # in "Marlbeck water", "water" alone is not the subject
        is_identifying_term &= name_counts > 0
    if query_words and not has_name_pair:  # "Syrian" names Syria too
        demonyms = [word.removesuffix("e") + end for word in query_words if len(word) > 3 for end in _DEMONYM_SUFFIXES]
        demonym_terms = cluster.look_up_query_terms(" ".join(demonyms))
        is_identifying_term[demonym_terms] |= name_counts[demonym_terms] > 0
    names_subject = content_terms.sum_weights(is_identifying_term) > 0
    names_subject &= has_full_name[cluster.article]

    def count_by_article(mask: BoolArray) -> IntArray:
        return np.bincount(cluster.article[mask & is_body_text], minlength=article_count)

    is_in_lead = count_by_article(names_subject & (cluster.body_position < 2)) > 0
    is_in_title = has_full_name & (cluster.titles.sum_weights(is_identifying_term) > 0)
    density = count_by_article(names_subject) / (count_by_article(is_body_text) + 4)
    topicality = ((is_in_lead | is_in_title) + np.minimum(4 * density, 1)) / 2
    if not len(query_terms):  # every article belongs to the subject, whichever names it uses
        topicality = (1 + 3 * topicality) / 4

    references, publication_days = find_date_references(cluster), cluster.get_cached(get_publication_days)
    lead_days = np.full(article_count, NO_DAY)
    for reference in reversed(references):
        article = cluster.article.item(reference.sentence)
        position = cluster.body_position.item(reference.sentence)
        max_delay = MAX_REPORTING_DELAY if position == 0 else 1  # an older day after the first sentence is background
        is_recent = publication_days[article] - reference.day <= max_delay
        if position < LEAD_SENTENCE_COUNT and reference.is_event_date and is_recent:
            lead_days[article] = reference.day
    term_weights = cluster.idf * ~is_subject_term
    return SubjectAnalysis(
        cluster,
        references,
        content_terms,
        is_subject_term,
        name_counts > 0,
        term_weights,
        term_weights * (1 - cluster.term_article_counts / (article_count + 1)),
        names_subject,
        names_subject if len(query_terms) else _find_topical_sentences(cluster, content_terms),
        publication_days,
        np.where(lead_days != NO_DAY, lead_days, publication_days),
        lead_days != NO_DAY,
        compute_article_weights(cluster, is_body_text),
        topicality,
    )


def compute_overlaps(analysis: SubjectAnalysis, sentence: int, others: IntArray) -> FloatArray:
    """Return the weighted overlap coefficient of the terms of `sentence` of `analysis` with each of `others`."""
    terms, weights = analysis.content_terms.get_row(sentence), analysis.event_term_weights
    other_terms = analysis.content_terms.select_distinct(others, ~analysis.cluster.is_stop_term)
    shared_weights = np.zeros(len(weights))
    shared_weights[terms] = weights[terms]
    total_weights = np.minimum(other_terms.sum_weights(weights), weights[terms].sum())
    return other_terms.sum_weights(shared_weights) / np.maximum(total_weights, 1e-9)


def _find_topical_sentences(cluster: Cluster, content_terms: RaggedArray) -> BoolArray:
    """Return a mask of the sentences of `cluster` whose `content_terms` include one of its top keywords.

    It is all True unless one of those keywords is in most articles: a mixed archive has no topic.
    """
    terms = keywords.rank_terms(cluster)[:_TOPIC_TERM_COUNT]
    if cluster.term_article_counts[terms].max(initial=0) < max(0.8 * len(cluster.articles), _MIN_TOPIC_ARTICLES):
        return np.ones(len(cluster), np.bool_)
    return content_terms.sum_weights(np.bincount(terms, minlength=len(cluster.is_stop_term))) > 0


def _match_full_names(cluster: Cluster, query_terms: IntArray, is_name_term: BoolArray) -> tuple[BoolArray, BoolArray]:
    """Return masks of the terms of `cluster` that identify the subject alone, and of its articles that name it in full.

    If `query_terms` has a name such as "Ana Reis", "Ana" identifies nobody, and "Reis" does only in an article that has
    both words together. In "Marlbeck Water" the first word does, because the second is not in `is_name_term`.
    """
    is_identifying_term = np.ones(len(cluster.is_stop_term), np.bool_)
    has_full_name = np.zeros(len(cluster.articles), np.bool_)
    terms, sentences = cluster.terms.values, cluster.terms.get_row_indices()
    for first_term, second_term in pairwise(query_terms.tolist()):
        (indices,) = (terms[1:] == second_term).nonzero()
        indices = indices[(terms[indices] == first_term) | (terms[indices - 1] == first_term)]
        articles = cluster.article[sentences[indices]]
        is_name = cluster.flags[cluster.word_tokens[indices + 1]] & lexicon.CAPITALISED != 0
        if len(set(articles[is_name])) >= _MIN_FULL_NAME_FRACTION * len(cluster.articles) and first_term != second_term:
            is_identifying_term[first_term], has_full_name[articles] = not is_name_term[second_term], True
    return is_identifying_term, has_full_name | ~has_full_name.any()


def _count_name_occurrences(cluster: Cluster) -> IntArray:
    """Return by term of `cluster` its capitalised occurrences, or 0 unless they are the majority."""
    flags = cluster.flags[cluster.word_tokens[: len(cluster.terms.values)]]
    is_name = flags & (lexicon.CAPITALISED | lexicon.STOP | lexicon.CALENDAR) == lexicon.CAPITALISED
    name_counts = np.bincount(cluster.terms.values[is_name], minlength=len(cluster.is_stop_term))
    return name_counts * (2 * name_counts > np.bincount(cluster.terms.values, minlength=len(name_counts)))


def _find_frequent_names(cluster: Cluster, name_counts: IntArray) -> IntArray:
    """Return the terms with `name_counts` that are in the most articles of `cluster`, if in at least half."""
    (terms,) = ((name_counts > 0) & (2 * cluster.term_article_counts >= len(cluster.articles))).nonzero()
    return terms[np.lexsort((-name_counts[terms], -cluster.term_article_counts[terms]))[:_SUBJECT_NAME_COUNT]]
