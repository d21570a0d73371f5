"""Articles to a timeline. The Python API and the Spark UDF both come through here."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

import numpy as np

from nutgraf import pipeline
from nutgraf.schema.records import Article
from nutgraf.schema.timelines import Timeline, TimelineEntry
from nutgraf.settings.timeline import TimelineOptions
from nutgraf.text.queries import extract_query_words
from nutgraf.text.trimming import Trimmer
from nutgraf.timelines import retrieval
from nutgraf.timelines.date_features import CandidateDays, extract_date_features
from nutgraf.timelines.date_ranker import DateRanker, load_date_ranker
from nutgraf.timelines.selection import select_sentences
from nutgraf.timelines.subject_analysis import SubjectAnalysis, analyse_cluster_subject

NO_MATCH_MESSAGE = "no article matches the query"


def build_timeline(articles: Sequence[Article], options: TimelineOptions) -> Timeline:
    """Return the timeline of `articles` under `options`. Raises InputError if the query names no subject."""
    remark = None
    if options.query:
        articles = retrieval.retrieve_articles(articles, retrieval.compile_query(options.query, options.language))
        if len(articles) == retrieval.MAX_RETRIEVED_ARTICLES:
            remark = f"only the {len(articles):,} articles that best match the query were used"
    if not articles:
        return Timeline("empty", NO_MATCH_MESSAGE if options.query else "there are no articles")
    analysis = analyse_subject(articles, options)
    entries = select_entries(analysis, find_candidate_days(analysis, options), load_date_ranker(), options)
    distinct_articles = analysis.cluster.articles
    coverage = tuple(sorted(Counter(article.date for article in distinct_articles if article.date).items()))
    if entries:
        return Timeline("ok", remark, entries, len(distinct_articles), coverage)
    range_phrase = " between `since` and `until`" if options.since or options.until else ""
    reason = f"no sentence reports an event of a known day{range_phrase}" if coverage else "no article has a `date`"
    return Timeline("empty", reason, (), len(distinct_articles), coverage)


def analyse_subject(articles: Sequence[Article], options: TimelineOptions) -> SubjectAnalysis:
    """Return the analysis of `articles` for the query of `options`, or about their own subject without one."""
    cluster = pipeline.analyse_cluster(articles, options.language)
    return analyse_cluster_subject(cluster, extract_query_words(options.query or "", cluster.language))


def find_candidate_days(analysis: SubjectAnalysis, options: TimelineOptions) -> CandidateDays:
    """Return the days of `analysis` between the `since` and `until` of `options`, with their features."""
    limits = date.fromisoformat(options.since or "0001-01-01"), date.fromisoformat(options.until or "9999-12-31")
    return extract_date_features(analysis, *(limit.toordinal() for limit in limits))


def select_entries(
    analysis: SubjectAnalysis, candidates: CandidateDays, ranker: DateRanker, options: TimelineOptions
) -> tuple[TimelineEntry, ...]:
    """Return, by date, the entries of the `candidates` that `ranker` scores highest, with sentences of `analysis`."""
    cluster, scores = analysis.cluster, ranker.predict_probabilities(candidates.features)
    order = np.argsort(-scores, kind="stable")
    ranked_days = list(zip(candidates.days[order].tolist(), scores[order].tolist(), strict=True))
    entries = []
    for day, selected in sorted(select_sentences(analysis, ranked_days, options).items()):
        index = int(candidates.days.searchsorted(day))
        sentences = tuple(
            pipeline.build_sentence(cluster, s.sentence, Trimmer(cluster, s.sentence).get_text(s.cuts))
            for s in selected
        )
        article_count = candidates.article_counts.item(index)
        entries.append(TimelineEntry(date.fromordinal(day).isoformat(), sentences, article_count, scores.item(index)))
    return tuple(entries)
