"""Readers for references, queries and summaries. These have no `rejected` table, so an invalid record is an error."""

import os

from pyspark.sql import DataFrame, SparkSession

from nutgraf.errors import InputError
from nutgraf.schema.columns import QUERIES, REFERENCES, SUMMARIES, SUMMARY_DETAIL_COLUMNS, InputSchema
from nutgraf.settings.reading import DEFAULTS, ReadOptions
from nutgraf.spark.readers import values
from nutgraf.spark.readers.dispatch import read_records, translate_read_errors
from nutgraf.spark.runtime import sql


def read_references(spark: SparkSession, path: str | os.PathLike[str], options: ReadOptions = DEFAULTS) -> DataFrame:
    """Return `cluster_id` and `text` for each non-blank reference at `path`. Raises InputError for a bad record."""
    return (
        _read_validated(spark, path, options, REFERENCES)
        .where(f"NOT {sql.is_blank('text')}")
        .select("cluster_id", "text")
    )


def read_queries(spark: SparkSession, path: str | os.PathLike[str], options: ReadOptions = DEFAULTS) -> DataFrame:
    """Return `cluster_id` and `query` for each cluster that has a query at `path`.

    Raises InputError for an invalid record, or for a cluster with two different queries.
    """
    queries = _read_validated(spark, path, options, QUERIES).selectExpr(
        "cluster_id", f"{sql.trim_to_null('query')} AS query"
    )
    queries = queries.where("query IS NOT NULL").distinct()
    if conflict := queries.groupBy("cluster_id").count().where("count > 1").first():
        raise InputError(
            f"{path} gives cluster {conflict.cluster_id!r} {conflict['count']} different queries; keep one"
        )
    return queries


def read_summaries(spark: SparkSession, path: str | os.PathLike[str], options: ReadOptions = DEFAULTS) -> DataFrame:
    """Return `cluster_id`, `system`, `text` and SUMMARY_DETAIL_COLUMNS for each summary at `path`.

    `text` is null only for a failed summary, and `system` defaults to the file name. Raises InputError for an invalid
    record.
    """
    file_stem_pattern = sql.quote_literal(r"([^/]+?)(\.[A-Za-z]+){0,2}(:\d+)?$")
    return _read_validated(spark, path, options, SUMMARIES).selectExpr(
        "cluster_id",
        f"coalesce({sql.trim_to_null('system')}, regexp_extract(source, {file_stem_pattern}, 1)) AS system",
        "if(status = 'failed', NULL, coalesce(text, '')) AS text",
        *SUMMARY_DETAIL_COLUMNS,
    )


def _read_validated(
    spark: SparkSession, path: str | os.PathLike[str], options: ReadOptions, schema: InputSchema
) -> DataFrame:
    """Return the columns of `schema` at `path` as strings, with `source` and `reason`.

    Raises InputError if a record is malformed or has no `cluster_id`.
    """
    records = read_records(spark, path, options, schema)
    frame = records.frame.selectExpr(
        f"{values.build_identifier_sql('cluster_id')} AS cluster_id",
        *(f"{values.build_text_sql(name)} AS {name}" for name in schema.aliases if name != "cluster_id"),
        "source",
        "reason",
    )
    with translate_read_errors(os.fspath(path)):
        invalid_row = frame.where("reason IS NOT NULL OR cluster_id IS NULL").select("source", "reason").first()
    if invalid_row:
        reason = invalid_row.reason or "a record has no cluster_id; add it or remove the record"
        raise InputError(f"{invalid_row.source}: {reason}")
    return frame
