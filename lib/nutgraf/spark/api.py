"""The DataFrame API. It uses nothing that Spark Connect lacks, and changes nothing in the caller's session."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from pyspark.sql import DataFrame

from nutgraf.errors import InputError
from nutgraf.pipeline import load_settings
from nutgraf.schema.dates import DateOrder
from nutgraf.schema.language_codes import require_language_code
from nutgraf.settings.reading import ReadOptions
from nutgraf.settings.timeline import build_timeline_options
from nutgraf.spark.readers import read_article_frame
from nutgraf.spark.transforms import timelines
from nutgraf.spark.transforms.clustering import assign_stories
from nutgraf.spark.transforms.story_table import attach_story_ids
from nutgraf.spark.transforms.summarization import summarize_records


def summarize(
    articles: DataFrame,
    method: str | Sequence[str] | None = None,
    words: int | None = None,
    query: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    **settings: Any,
) -> DataFrame:
    """Return the `summaries` table for `articles`: a lazy DataFrame with one row per cluster and method.

    `articles` has a `text` column; without `cluster_id` it is first clustered into stories. `columns` maps canonical
    column names to its own. The other arguments are those of `nutgraf.summarize`. Unusable records are counted in their
    cluster's `message`, and those with no cluster in a row whose `cluster_id` is null. Each action recomputes the
    result, so write or cache it before using it twice. Raises InputError for invalid settings or columns.
    """
    summary_settings = load_settings(method=method, words=words, query=query, **settings)
    _check_frame(articles)
    source = read_article_frame(articles, ReadOptions(columns=dict(columns or {}), date_order=date_order))
    records = source.frame if source.has_cluster_ids else assign_stories(source.frame, summary_settings.language)
    return summarize_records(records, summary_settings)


def group_stories(
    articles: DataFrame,
    *,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
) -> DataFrame:
    """Return the rows of `articles`, each with its story as `cluster_id`, which is null for an unusable row.

    An existing `cluster_id` becomes `input_cluster_id`. The arguments, the laziness and the errors are as in
    `summarize`.
    """
    _check_frame(articles)
    options = ReadOptions(columns=dict(columns or {}), date_order=date_order).ignore_cluster_column()
    source = read_article_frame(articles, options, keep_original_columns=True)
    return attach_story_ids(assign_stories(source.frame, require_language_code(language)))


def timeline(
    articles: DataFrame,
    query: str | None = None,
    dates: int = 20,
    sentences: int = 1,
    since: date | str | None = None,
    until: date | str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    **settings: Any,
) -> DataFrame:
    """Return the `timelines` table for `articles`: a lazy DataFrame with one row per timeline and date.

    There is a timeline for each `cluster_id` or, without that column, one of the articles that match `query`.
    `columns` is as in `summarize`, and the other arguments are those of `nutgraf.timeline`. Raises InputError for
    invalid settings or columns. An action fails if a timeline does.
    """
    _check_frame(articles)
    options = build_timeline_options(
        query=query, dates=dates, sentences=sentences, since=since, until=until, **settings
    )
    source = read_article_frame(articles, ReadOptions(columns=dict(columns or {}), date_order=date_order))
    task_results = timelines.compute_task_results(timelines.build_task_input(source, options), options)
    return timelines.select_timeline_table(timelines.require_no_failure(task_results))


def _check_frame(frame: object) -> None:
    """Raise InputError unless `frame` is a Spark DataFrame whose column names differ by more than case."""
    if not isinstance(frame, DataFrame):
        advice = "; for pandas, call nutgraf.summarize_stories" if hasattr(frame, "itertuples") else ""
        raise InputError(f"articles must be a Spark DataFrame, not {type(frame).__name__}{advice}")
    for name, count in Counter(map(str.lower, frame.columns)).items():
        if count > 1:
            raise InputError(f"the DataFrame has {count} columns named {name!r}; rename or drop all but one")
