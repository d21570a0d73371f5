"""`nutgraf.summarize` and `nutgraf.timeline`: one cluster, in this process."""

import datetime
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from nutgraf import pipeline
from nutgraf.errors import InputError, make_unknown_name_error
from nutgraf.schema import columns, dates, records
from nutgraf.schema.dates import DateOrder
from nutgraf.schema.records import Article, Summary
from nutgraf.schema.timelines import Timeline
from nutgraf.settings import Settings
from nutgraf.settings.timeline import build_timeline_options
from nutgraf.text.titles import normalize_title
from nutgraf.timelines.builder import build_timeline

type ArticleInput = str | Mapping[str, Any]

_FILE_NAME = re.compile(r"\S{1,4000}\.(jsonl?|ndjson|csv|tsv|parquet|txt|md|html?|xml|xlsx|warc|zip|gz|bz2|zst)", re.I)


def summarize(
    articles: Iterable[ArticleInput],
    method: str | None = None,
    words: int | None = None,
    query: str | None = None,
    *,
    previous: Iterable[ArticleInput] | None = None,
    date_order: dates.DateOrder | None = None,
    **keywords: Any,
) -> Summary:
    """Return the Summary of one story's `articles`, each a string or a mapping with the input columns.

    `method` defaults to "learned" and `words`, the maximum length, to 100. Sentences about `query` are favoured.
    With `previous`, the story's earlier articles, the summary has only what their reader does not know.
    `date_order`, "dmy" or "mdy", says how to read 01/02/2024. Other `keywords` are `language`, `verbatim`, `solver`,
    `vectors`, `model`, `stats`, `config` and the method's own parameters. The `doc_id` of an article that has none is
    its index, as a string. Raises InputError for invalid settings or articles, or for several `cluster_id` values.
    """
    settings = pipeline.load_settings(method=method, words=words, query=query, **keywords)
    if len(settings.methods) > 1:
        raise InputError("nutgraf.summarize runs one method; call it once for each")
    rows = _read_rows(articles)
    if (cluster_count := _count_cluster_ids(rows)) > 1:
        raise InputError(
            f"the articles have {cluster_count:,} different cluster_id values, and nutgraf.summarize takes one story; "
            "call nutgraf.summarize_stories for a summary of each, or drop that column to summarize them as one"
        )
    return _summarize_rows(rows, settings, date_order, previous)[0]


def summarize_with_settings(
    articles: Iterable[ArticleInput], settings: Settings, date_order: DateOrder | None = None
) -> list[Summary]:
    """Return one Summary of `articles` for each method of `settings`; the arguments are as in `summarize`."""
    return _summarize_rows(_read_rows(articles), settings, date_order, None)


def _summarize_rows(
    rows: list[dict[str, Any]],
    settings: Settings,
    date_order: DateOrder | None,
    previous: Iterable[ArticleInput] | None,
) -> list[Summary]:
    """Return one Summary of `rows`, a result of `_read_rows`, for each method of `settings`; see `summarize`."""
    cluster, indices_by_id, remarks = _convert_rows(rows, date_order)
    try:
        previous_articles = [] if previous is None else convert_articles(previous, date_order)[0]
    except InputError as error:
        raise InputError(f"in `previous`: {error}") from None
    return [
        replace(
            summary,
            sentences=_restore_indices(summary.sentences, indices_by_id),
            message="; ".join(filter(None, (summary.message, *remarks))) or None,
        )
        if indices_by_id or remarks
        else summary
        for summary in pipeline.summarize_update(cluster, previous_articles, settings)
    ]


def timeline(
    articles: Iterable[ArticleInput],
    query: str | None = None,
    dates: int = 20,
    sentences: int = 1,
    since: datetime.date | str | None = None,
    until: datetime.date | str | None = None,
    *,
    date_order: DateOrder | None = None,
    **keywords: Any,
) -> Timeline:
    """Return the Timeline of the `articles` that match `query`, or of all of them, with up to `dates` entries.

    An entry has up to `sentences` sentences. `since` and `until`, dates or ISO text, are inclusive bounds on the
    entries' dates. `articles` and `date_order` are as in `summarize`, and other `keywords` are `language` and
    `verbatim`. Raises InputError for invalid settings or articles.
    """
    options = build_timeline_options(
        query=query, dates=dates, sentences=sentences, since=since, until=until, **keywords
    )
    cluster, indices_by_id, remarks = convert_articles(articles, date_order)
    result = build_timeline(cluster, options)
    entries = tuple(e._replace(sentences=_restore_indices(e.sentences, indices_by_id)) for e in result.entries)
    return replace(result, entries=entries, message="; ".join(filter(None, (result.message, *remarks))) or None)


def _restore_indices(
    sentences: Iterable[records.Sentence], indices_by_id: dict[str, str]
) -> tuple[records.Sentence, ...]:
    """Return `sentences` with each generated `doc_id`, a key of `indices_by_id`, replaced by its article's index."""
    return tuple(s._replace(doc_id=indices_by_id.get(s.doc_id, s.doc_id)) for s in sentences)


def convert_articles(
    articles: Iterable[ArticleInput], date_order: dates.DateOrder | None
) -> tuple[list[Article], dict[str, str], list[str]]:
    """Return the Articles for `articles`, the input index by generated `doc_id`, and remarks on omitted articles.

    Each index is 0-based and a string. An article with no text is omitted. The arguments are as in `summarize`. Raises
    InputError for an invalid article or `date_order`.
    """
    return _convert_rows(_read_rows(articles), date_order)


def _convert_rows(
    rows: list[dict[str, Any]], date_order: DateOrder | None
) -> tuple[list[Article], dict[str, str], list[str]]:
    """Return the result of `convert_articles` for `rows`, a result of `_read_rows`, and `date_order`."""
    if date_order not in (None, *dates.DATE_ORDERS):
        raise make_unknown_name_error("date_order", str(date_order), dates.DATE_ORDERS)
    order = date_order or dates.infer_date_order(row["date"] for row in rows if isinstance(row.get("date"), str))
    cluster: list[Article] = []
    indices_by_id: dict[str, str] = {}
    unparsed_date_count = 0
    for index, row in enumerate(rows):
        if not (text := _get_nonblank_string(row.get("text"))):
            continue
        doc_id = columns.normalize_identifier(row.get("doc_id"))
        if doc_id is None:
            # The pipeline gets the id that Spark would make, so that it orders the articles in the same way.
            doc_id = records.generate_doc_id(text)
            indices_by_id.setdefault(doc_id, str(index))
        date = dates.parse_date(row.get("date"), order)
        title, language, url, outlet = (
            (_get_nonblank_string(row.get(name)) or "").strip() or None
            for name in ("title", "language", "url", "outlet")
        )
        unparsed_date_count += dates.is_unparsed_date(row.get("date"), date)
        title = normalize_title(title, outlet, url)
        cluster.append(Article(doc_id, text, title, date, language, url, outlet or records.infer_outlet(url)))
    return cluster, indices_by_id, _describe_omissions(rows, cluster, unparsed_date_count)


def _read_rows(articles: Any) -> list[dict[str, Any]]:
    """Return a dict with canonical column names for each of `articles`.

    Raises InputError if they are paths, or as soon as they pass a size limit, so that a generator is not exhausted.
    """
    rows, article_count, total_bytes, path_count = [], 0, 0, 0
    for index, article in enumerate(_get_article_iterable(articles)):
        rows.append(row := _normalize_article(index, article))
        path_count += isinstance(article, str) and _is_path(article)
        if text := _get_nonblank_string(row["text"]):
            byte_count = len(text) if text.isascii() else len(text.encode(errors="replace"))
            article_count, total_bytes = article_count + 1, total_bytes + byte_count
            _check_size(byte_count, article_count, total_bytes)
    if rows and path_count == len(rows):
        raise InputError(f"{rows[0]['text']!r} is a path or URL; give the articles' text, or run `nutgraf brief` on it")
    return rows


def _is_path(text: str) -> bool:
    """Return whether `text` is a file name, or an existing path with more than one component."""
    return bool(_FILE_NAME.fullmatch(text)) or (len(text) < 4096 and "/" in text.strip("./") and os.path.exists(text))


def _get_article_iterable(articles: Any) -> Iterable[ArticleInput]:
    """Return `articles`, which may be one article, an iterable or a pandas DataFrame, as an iterable of articles."""
    if isinstance(articles, str | Mapping):
        return [articles]
    if hasattr(articles, "itertuples"):  # iterating over a pandas DataFrame gives its column names
        return articles.to_dict("records")
    if not isinstance(articles, Iterable):
        raise InputError(f"articles must be a list of strings or mappings, not {type(articles).__name__}")
    return articles


def _normalize_article(index: int, article: Any) -> dict[str, Any]:
    """Return `article` as a dict with canonical column names. `index` identifies it in an InputError."""
    if article is None or isinstance(article, str | float) or type(article).__name__ in ("NAType", "NaTType"):
        return {"text": article}
    if not isinstance(article, Mapping):
        raise InputError(f"article {index} is {type(article).__name__}; give a string, or a mapping with a 'text'")
    fields = columns.ARTICLES.flatten_fields(article)
    _match_columns(tuple(fields))  # raises if the text column is missing or ambiguous
    row = columns.ARTICLES.extract_values(fields)
    if isinstance(row["text"], bytes | list | dict):
        raise InputError(f"the text of article {index} is {type(row['text']).__name__}; give a string")
    return row


@lru_cache(maxsize=64)
def _match_columns(names: tuple[str, ...]) -> dict[str, str]:
    """Return the source name in `names` by canonical name. Raises InputError unless exactly one is the text."""
    try:
        return columns.match_columns(names)
    except InputError as error:
        # The `columns` setting that the message advises exists only for the jobs and for Spark DataFrames.
        raise InputError(f"{str(error).rpartition('; ')[0]}; name the column of the articles 'text'") from None


def _get_nonblank_string(value: Any) -> str | None:
    """Return `value`, unstripped, if it is a string that is not blank, otherwise None."""
    return value if isinstance(value, str) and value and not value.isspace() else None


def _check_size(article_bytes: int, article_count: int, total_bytes: int) -> None:
    """Raise InputError if an article's size, or its cluster's `article_count` or `total_bytes`, is past the limit."""
    if article_bytes > records.MAX_ARTICLE_BYTES:
        raise InputError(f"an article is past the limit of {records.MAX_ARTICLE_BYTES:,} bytes; split it")
    if article_count > records.MAX_CLUSTER_ARTICLES or total_bytes > records.MAX_CLUSTER_BYTES:
        limit = f"{records.MAX_CLUSTER_ARTICLES:,} articles or {records.MAX_CLUSTER_BYTES:,} bytes"
        raise InputError(f"the cluster is past the limit of {limit}; split it into stories with `nutgraf stories`")


def _count_cluster_ids(rows: Iterable[dict[str, Any]]) -> int:
    """Return the number of distinct `cluster_id` values in `rows`, which have canonical column names."""
    return len({columns.normalize_identifier(row.get("cluster_id")) for row in rows} - {None})


def _describe_omissions(rows: list[dict[str, Any]], cluster: list[Article], unparsed_date_count: int) -> list[str]:
    """Return a remark for each kind of `rows` that Spark would reject or keep apart; `cluster` is those with text."""
    cluster_count = _count_cluster_ids(rows)
    has_repeated_id = len({article.doc_id for article in cluster}) < len(cluster)
    conflict_count = records.classify_duplicates(cluster).count("conflict") if has_repeated_id else 0
    counts = {
        "articles left out for having no text": len(rows) - len(cluster),
        "articles left out for repeating a doc_id with another text": conflict_count,
        dates.UNPARSED_DATES_REMARK: unparsed_date_count,
        "cluster_id values summarized as one story": cluster_count if cluster_count > 1 else 0,
    }
    return [f"{description}: {count}" for description, count in counts.items() if count]
