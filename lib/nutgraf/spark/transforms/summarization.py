"""The stage of `summarize`: one read of the input, one shuffle of its text, one pass through Python."""

from collections.abc import Callable
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.schema import tables
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.spark.runtime.artifacts import distribute_artifacts
from nutgraf.spark.runtime.partitioning import choose_partition_count, reject_oversized_clusters
from nutgraf.spark.runtime.udf import map_rows
from nutgraf.spark.storage.checkpoints import assign_shard
from nutgraf.tasks.summarization import ClusterInput, generate_summary_rows, generate_task_results

_INPUT_COLUMNS = ("cluster_id", *Article._fields, "reason", "source", "record", "note")


def summarize_records(records: DataFrame, settings: Settings) -> DataFrame:
    """Return the `summaries` table for `records`, which have the canonical input columns, under `settings`."""
    rows = records.select(*_INPUT_COLUMNS)
    function = distribute_artifacts(rows, settings).bind_function(generate_summary_rows)
    return map_rows(_sort_by_cluster(rows, "cluster_id"), function, f"cluster_id string, {tables.SUMMARY}")


def build_task_input(
    records: DataFrame, queries: DataFrame | None, references: DataFrame | None, *extra_columns: str
) -> DataFrame:
    """Return the input of `compute_task_results`: the rows of `records`, `queries` and `references`, with a `shard`.

    Queries and references become more rows of their cluster, because a join could shuffle the text a second time.
    The `extra_columns` of `records` are kept too.
    """
    rows = records.selectExpr(
        *_INPUT_COLUMNS, *extra_columns, "CAST(NULL AS STRING) AS query", "CAST(NULL AS STRING) AS reference"
    )
    if queries is not None:
        rows = rows.unionByName(queries, allowMissingColumns=True)
    if references is not None:
        rows = rows.unionByName(references.withColumnRenamed("text", "reference"), allowMissingColumns=True)
    # A record with no cluster is sharded by its content, so that many of them cause no skew.
    return rows.withColumn("shard", assign_shard(F.coalesce("cluster_id", F.concat_ws(" ", "source", "record"))))


def compute_task_results(
    rows: DataFrame,
    settings: Settings,
    is_scored: bool,
    make_cluster: Callable[[], ClusterInput] = ClusterInput,
    schema: str = tables.TASK_RESULT,
) -> DataFrame:
    """Return the rows of `schema` for `rows`, from `build_task_input`; `is_scored` if there are references.

    `make_cluster` returns the object that reads and summarizes one cluster's rows.
    """
    function = distribute_artifacts(rows, settings).bind_function(
        partial(generate_task_results, make_cluster=make_cluster, task_count=choose_partition_count(rows))
    )
    return map_rows(_sort_by_cluster(rows, "shard", "cluster_id"), partial(function, is_scored), schema)


def _sort_by_cluster(rows: DataFrame, *keys: str) -> DataFrame:
    """Return `rows` partitioned by `keys[0]` and sorted by `keys`, with oversized clusters rejected."""
    return reject_oversized_clusters(rows, keys).sortWithinPartitions(*keys)
