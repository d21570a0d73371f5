"""The stages of `timeline`: retrieval in Spark SQL, then one pass through Python over the retrieved articles."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from nutgraf.errors import InputError
from nutgraf.report.data import MAX_STORY_BYTES
from nutgraf.schema.records import Article
from nutgraf.schema.timelines import TASK_RESULT, UNMATCHED_STATUS, WHOLE_INPUT_ID
from nutgraf.settings.timeline import TimelineOptions
from nutgraf.spark.readers import Articles
from nutgraf.spark.runtime.partitioning import reject_oversized_clusters
from nutgraf.spark.runtime.udf import map_rows
from nutgraf.spark.storage.checkpoints import assign_shard
from nutgraf.spark.transforms.record_counts import build_record_counts, rank_reasons
from nutgraf.spark.transforms.result_tables import SUMMARY_STATUSES
from nutgraf.tasks.timelines import generate_timeline_results
from nutgraf.timelines import retrieval

MAX_ARCHIVE_QUERIES = 100
MAX_REPORTED_TIMELINES = 50
_RECORD_COLUMNS = (*Article._fields, "reason", "source", "record", "note")


def build_task_input(articles: Articles, options: TimelineOptions, queries: DataFrame | None = None) -> DataFrame:
    """Return the input of `compute_task_results`: the records of `articles` by timeline, and a row for each query.

    `queries` has `cluster_id` and `query`. If `articles` has no cluster column, each of those queries, or the query of
    `options`, retrieves the articles of one timeline. With neither a cluster column nor a query, the whole input is one
    timeline. Raises InputError for an unusable query, or for too many.
    """
    records, spark = articles.frame, articles.frame.sparkSession
    if options.query:
        retrieval.compile_query(options.query, options.language)
    if articles.has_cluster_ids or not (options.query or queries is not None):
        cluster_id = F.col("cluster_id") if articles.has_cluster_ids else F.lit(WHOLE_INPUT_ID)
        rows = records.select(cluster_id.alias("cluster_id"), *_RECORD_COLUMNS, F.lit(True).alias("is_counted"))
    else:
        if queries is None:
            queries = spark.range(1).select(*(F.lit(options.query).alias(name) for name in ("cluster_id", "query")))
            queries_by_id = {options.query or "": options.query or ""}
        else:
            queries_by_id = dict(
                sorted(map(tuple, queries.select("cluster_id", "query").take(MAX_ARCHIVE_QUERIES + 1)))
            )
        if not 1 <= len(queries_by_id) <= MAX_ARCHIVE_QUERIES:
            raise InputError(
                f"on an archive with no cluster column, `queries` takes 1 to {MAX_ARCHIVE_QUERIES} queries"
            )
        rows = _retrieve_records(records, queries_by_id, options.language)
    rows = rows.withColumn("query", F.lit(None).cast("string"))
    if queries is not None:
        rows = rows.unionByName(queries.withColumn("is_counted", F.lit(False)), allowMissingColumns=True)
    return rows.withColumn("shard", assign_shard(_get_distribution_key()))


def _get_distribution_key() -> Column:
    """Return a row's `cluster_id` or, if it has none, its content, so that many such rows cause no skew."""
    return F.coalesce("cluster_id", F.concat_ws(" ", "source", "doc_id", "record"))


def _retrieve_records(records: DataFrame, queries_by_id: Mapping[str, str], language: str | None) -> DataFrame:
    """Return a row of `records` for each of `queries_by_id` that retrieves it, with that query's `cluster_id`.

    A record that none retrieves has one row, without `cluster_id` or `text`. This selects as `retrieve_articles` does.
    """
    scores = [
        F.struct(
            F.lit(cluster_id).alias("id"), _build_match_score(retrieval.compile_query(query, language)).alias("score")
        )
        for cluster_id, query in queries_by_id.items()
    ]
    is_retrieved = F.col("match_rank") <= retrieval.MAX_RETRIEVED_ARTICLES
    ranking = Window.partitionBy(_get_distribution_key()).orderBy(F.desc("match.score"), "doc_id", "date", "text")
    return (
        records.withColumn(
            "searched_text", F.when(F.col("reason").isNull(), F.lower(F.concat_ws(" ", "title", "text")))
        )
        .select(*_RECORD_COLUMNS, F.array(*scores).alias("scores"))
        .select(*_RECORD_COLUMNS, F.posexplode_outer(F.filter("scores", lambda s: s.score > 0)).alias("index", "match"))
        .withColumns({"cluster_id": F.col("match.id"), "text": F.when(F.col("match").isNotNull(), F.col("text"))})
        .withColumn("match_rank", F.row_number().over(ranking))
        .withColumns({name: F.when(is_retrieved, F.col(name)) for name in ("cluster_id", "text")})
        .select("cluster_id", *_RECORD_COLUMNS, (F.coalesce("index", F.lit(0)) == 0).alias("is_counted"))
    )


def _build_match_score(query: retrieval.QueryPatterns) -> Column:
    """Return `retrieval.compute_match_score` for `query` on the column `searched_text`."""
    text = F.col("searched_text")
    # A substring search is far faster than a regular expression, and excludes most articles.
    counts = [
        F.when(text.contains(prefix), F.regexp_count(text, F.lit(f"(?U){pattern}"))).otherwise(0)
        for prefix, pattern in zip(query.prefixes, query.patterns, strict=True)
    ]
    return F.element_at(F.sort_array(F.array(*counts)), -query.required_count)


def compute_task_results(rows: DataFrame, options: TimelineOptions) -> DataFrame:
    """Return the `timelines.TASK_RESULT` rows for `rows`, from `build_task_input`, under `options`."""
    keys = "shard", "cluster_id"
    sorted_rows = reject_oversized_clusters(rows, keys).sortWithinPartitions(*keys)
    return map_rows(sorted_rows, partial(generate_timeline_results, options), TASK_RESULT)


def require_no_failure(task_results: DataFrame) -> DataFrame:
    """Return `task_results`, with a check that raises an error in an action if any of its timelines failed."""
    error = F.raise_error(F.format_string("the timeline of cluster %s failed: %s", "cluster_id", "timeline.message"))
    return task_results.withColumn(
        "entry", F.when(F.col("timeline.status") == "failed", error).otherwise(F.col("entry"))
    )


def select_timeline_table(task_results: DataFrame) -> DataFrame:
    """Return the `timelines` table in `task_results`."""
    return task_results.where("entry.date IS NOT NULL").select("cluster_id", "entry.*")


def count_results(task_results: DataFrame) -> dict[str, Any]:
    """Return the `counts` object of run.json for `task_results`. A record that no query retrieves counts as used."""
    statuses = task_results.where("is_counted OR is_counted IS NULL").selectExpr(
        "coalesce(record.status, timeline.status, 'dates') AS status",
        "coalesce(record.reason, record.note, substr(timeline.message, 1, 200)) AS reason",
    )
    status_counts: Counter[str] = Counter()
    reason_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for status, reason, count in statuses.groupBy("status", "reason").count().collect():
        status_counts[status] += count
        if reason is not None:
            reason_counts[status if status in ("rejected", "empty", "failed") else "noted"][reason] += count
    status_counts["used"] += status_counts[UNMATCHED_STATUS]
    counts = build_record_counts(status_counts, reason_counts.pop("rejected", Counter()))
    counts["clusters"] = sum(status_counts[status] for status in SUMMARY_STATUSES)
    counts |= {status: status_counts[status] for status in (*SUMMARY_STATUSES, "dates", UNMATCHED_STATUS)}
    return counts | {f"{kind}_by_reason": rank_reasons(reasons) for kind, reasons in sorted(reason_counts.items())}


def collect_timeline_digests(task_results: DataFrame) -> list[dict[str, Any]]:
    """Return the report data of the timelines in `task_results` that have the most articles, largest first.

    There are at most MAX_REPORTED_TIMELINES, and only as many as fit MAX_STORY_BYTES, but always the first.
    """
    timelines = task_results.where("timeline.status IS NOT NULL").orderBy(F.desc("timeline.articles"), "cluster_id")
    digests: list[dict[str, Any]] = []
    byte_count = 0
    for (digest,) in timelines.select("timeline.digest").take(MAX_REPORTED_TIMELINES):
        byte_count += len(digest)
        if digests and byte_count > MAX_STORY_BYTES:
            break
        digests.append(json.loads(digest))
    return digests
