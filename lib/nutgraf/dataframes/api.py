"""`nutgraf.group_stories` and `nutgraf.summarize_stories`."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from nutgraf import pipeline
from nutgraf.clustering import rounds, term_counts
from nutgraf.clustering.article_ids import format_story_id, hash_article, index_articles
from nutgraf.dataframes.records import InputRecord, iterate_clusters, read_records
from nutgraf.dataframes.workers import map_chunks
from nutgraf.errors import InputError
from nutgraf.schema import tables
from nutgraf.schema.arrow_types import parse_schema
from nutgraf.schema.columns import rename_cluster_columns
from nutgraf.schema.dates import DateOrder
from nutgraf.schema.language_codes import require_language_code
from nutgraf.schema.notebook import attach_story_view
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.settings.reading import ReadOptions
from nutgraf.tasks.records import make_article
from nutgraf.tasks.summarization import generate_summary_rows

_SUMMARIES_SCHEMA = parse_schema(f"cluster_id string, {tables.SUMMARY}")


def group_stories(
    frame: pd.DataFrame,
    *,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Return a copy of `frame` with each article's story as `cluster_id`, the id that the `stories` job gives it.

    The id is null, with a warning, for an unusable row. An existing `cluster_id` becomes `input_cluster_id`. The other
    arguments are as in `summarize_stories`. Raises InputError for invalid settings or columns.
    """
    _validate_worker_count(workers)
    options = ReadOptions(columns=dict(columns or {}), date_order=date_order).ignore_cluster_column()
    input_records = _assign_stories(read_records(frame, options)[0], require_language_code(language), workers)
    _warn_about_records(input_records)
    cluster_ids = pd.array([record.cluster_id for record in input_records], dtype="str")
    renamed = dict(zip(frame.columns, rename_cluster_columns(frame.columns), strict=True))
    return frame.rename(columns=renamed).assign(cluster_id=cluster_ids)


def summarize_stories(
    frame: pd.DataFrame,
    method: str | Sequence[str] | None = None,
    words: int | None = None,
    query: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    workers: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Return the `summaries` table that the `summarize` job writes for `frame`: a row per cluster and method.

    Without a cluster column, the articles are first grouped into stories. `columns` maps canonical column names to
    those of `frame`. `workers` is the number of processes, by default one for each core. The other arguments are those
    of `nutgraf.summarize`. Unusable rows are counted in their cluster's `message`, or in a warning if they have no
    cluster. Raises InputError for invalid settings or columns.
    """
    _validate_worker_count(workers)
    settings = pipeline.load_settings(method=method, words=words, query=query, **keywords)
    # Workers outlive this call, and keep the working directory that they started in.
    paths: dict[str, Any] = {
        name: str(path.absolute()) for name, path in pipeline.resolve_artifact_paths(settings).items()
    }
    options = ReadOptions(columns=dict(columns or {}), date_order=date_order)
    input_records, has_cluster_ids = read_records(frame, options)
    if not has_cluster_ids:
        input_records = _assign_stories(input_records, settings.language, workers)
    _warn_about_records(input_records)
    clusters = list(iterate_clusters(input_records))
    character_counts = [len(settings.methods) * sum(len(r.text or "") for r in cluster) for cluster in clusters]
    summarize_chunk = partial(_summarize_clusters, replace(settings, **paths))
    batches = map_chunks(summarize_chunk, clusters, character_counts, "Summarizing", workers)
    table = pa.Table.from_batches(batches, _SUMMARIES_SCHEMA)
    return attach_story_view(table.sort_by([("cluster_id", "ascending"), ("method", "ascending")]).to_pandas())


def _assign_stories(input_records: list[InputRecord], language: str | None, workers: int | None) -> list[InputRecord]:
    """Return `input_records` with each usable one's story as `cluster_id`, computed on `workers` processes."""
    article_ids = [None if record.reason else hash_article(make_article(record)) for record in input_records]
    articles = index_articles(make_article(record) for record in input_records if not record.reason)
    # Counting terms costs about a quarter as much per character as summarizing.
    costs = [min(len(article.text), term_counts.MAX_CHARACTERS) // 4 for article in articles.values()]
    rows = map_chunks(partial(_count_terms, language), list(articles.items()), costs, "Grouping into stories", workers)
    story_keys = rounds.cluster_term_counts(rows)
    return [
        record._replace(cluster_id=None if article_id is None else format_story_id(story_keys[article_id]))
        for article_id, record in zip(article_ids, input_records, strict=True)
    ]


def _count_terms(language: str | None, articles: list[tuple[int, Article]]) -> list[pa.RecordBatch]:
    """Return the term counts in `language` of `articles`, which are (id, article) pairs."""
    return list(term_counts.count_terms(articles, language))


def _summarize_clusters(settings: Settings, clusters: list[list[InputRecord]]) -> list[pa.RecordBatch]:
    """Return the `summaries` rows of `clusters` under `settings`."""
    rows = list(generate_summary_rows(settings, chain.from_iterable(clusters)))
    return [pa.RecordBatch.from_pylist(rows, _SUMMARIES_SCHEMA)]


def _validate_worker_count(workers: object) -> None:
    """Raise InputError unless `workers` is None or a positive integer."""
    if workers is not None and (type(workers) is not int or workers < 1):
        raise InputError(f"workers must be a whole number of at least 1, not {workers!r}")


def _warn_about_records(input_records: Iterable[InputRecord]) -> None:
    """Warn once for each reason that leaves some of `input_records` in no cluster, and for unparsed dates."""
    counts = Counter(
        f"in no story: {record.reason}" if record.cluster_id is None else record.note for record in input_records
    )
    for description, count in counts.items():
        if description:
            warnings.warn(f"{count:,} of the rows: {description}", stacklevel=3)
