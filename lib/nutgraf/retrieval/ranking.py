"""Ranking of the stories in an index: BM25, plus a bonus for a term among a story's first keywords."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from tantivy import FieldType, Occur, Query, Schema

from nutgraf.retrieval.index import KEYWORD_COUNTS_BY_FIELD, TEXT_FIELD, StoryIndex, convert_date_to_day
from nutgraf.retrieval.terms import extract_query_terms
from nutgraf.settings.search import SearchSettings
from nutgraf.text.queries import find_names

# For each keyword field that has a term. It has no IDF factor: a word that leads many stories is still their subject.
_KEYWORD_BONUS = 1.35
_MIN_NAME_FRACTION = 0.25  # of a query's words, for its names to be its subject


class SearchResult(NamedTuple):
    """The best stories for a query."""

    rows: list[dict[str, Any]]  # of `summaries`, best first, with the score as `relevance` and their `output`
    match_count: int  # of all the stories that match
    missing_words: list[str]  # the words of the query that no story has


def rank_stories(story_index: StoryIndex, settings: SearchSettings) -> SearchResult:
    """Return the `settings.top` stories of `story_index` that best match `settings.query` within its dates.

    A story matches if it has any term of the query. None does if the query is about names that the index lacks.
    """
    searcher, schema, query = (
        story_index.tantivy_index.searcher(),
        story_index.tantivy_index.schema,
        settings.query or "",
    )
    if not searcher.num_docs:
        return SearchResult([], 0, [])
    terms_by_language = extract_query_terms(query, story_index.language_codes)
    words_by_term = {term: word for terms in terms_by_language.values() for term, word in terms.items()}
    known_terms = [term for term in words_by_term if searcher.doc_freq(TEXT_FIELD, term)]
    known_words = {words_by_term[term] for term in known_terms}
    main_words = terms_by_language[story_index.language_codes[0]].values()
    # A word that another language segments is known if one of its segments is.
    segments = known_words.difference(main_words)
    missing_words = [word for word in main_words if word not in known_words and not any(s in word for s in segments)]
    names = find_names(query).intersection(main_words)
    is_subject_missing = len(names) >= _MIN_NAME_FRACTION * len(main_words) and names.issubset(missing_words)
    if not known_terms or (names and is_subject_missing):
        return SearchResult([], 0, missing_words)
    clauses = [_build_text_query(schema, known_terms), *_build_date_filters(schema, settings)]
    full_query = Query.boolean_query([(Occur.Must, clause) for clause in clauses])
    matches: Any = searcher.search(full_query, min(settings.top, searcher.num_docs))
    rows = []
    for score, address in matches.hits:
        run_index, row = json.loads(searcher.doc(address)["row"][0])
        rows.append(row | {"relevance": round(score, 4), "output": str(story_index.output_directories[run_index])})
    return SearchResult(rows, matches.count, missing_words)


def _build_text_query(schema: Schema, terms: Iterable[str]) -> Query:
    """Return the query that sums the BM25 score and the keyword bonuses of each of `terms`, under `schema`."""
    queries = []
    for term in terms:
        queries.append(Query.term_query(schema, TEXT_FIELD, term, "freq"))
        for field_name in KEYWORD_COUNTS_BY_FIELD:
            queries.append(Query.const_score_query(Query.term_query(schema, field_name, term, "basic"), _KEYWORD_BONUS))
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _build_date_filters(schema: Schema, settings: SearchSettings) -> list[Query]:
    """Return queries, with a score of 0, for the stories whose dates overlap `settings.since` to `settings.until`."""
    filters = []
    if settings.since:
        filters.append(Query.range_query(schema, "last_day", FieldType.Integer, convert_date_to_day(settings.since)))
    if settings.until:
        last_day = convert_date_to_day(settings.until)
        filters.append(Query.range_query(schema, "first_day", FieldType.Integer, upper_bound=last_day))
    return [Query.const_score_query(date_filter, 0) for date_filter in filters]
