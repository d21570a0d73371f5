"""Partition counts by input size, and the one shuffle that brings each cluster's rows together."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from math import ceil
from operator import attrgetter
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from nutgraf.schema.records import MAX_CLUSTER_ARTICLES, MAX_CLUSTER_BYTES
from nutgraf.schema.rejections import RejectionReason
from nutgraf.spark.runtime.udf import map_rows

type ClusterFunction = Callable[[Any, list[Any]], Iterable[dict[str, Any]]]

# A task has a fixed cost of about 0.1 s, and is also the unit that a resumed run repeats.
TASK_BYTES = 32 * 2**20
MAX_TASKS = 20_000
_MIN_TASK_BYTES = 2**18
_UNKNOWN_SIZE = 2**62


def has_spark_context(frame: DataFrame) -> bool:
    """Return False if `frame` belongs to a Spark Connect session, which has no SparkContext or JVM gateway."""
    return not type(frame).__module__.startswith("pyspark.sql.connect")


def estimate_input_bytes(frame: DataFrame) -> int:
    """Return the total size of the sources that `frame` reads, from its plan's statistics, without running a job."""
    leaves = frame._jdf.queryExecution().analyzed().collectLeaves()
    return sum(_estimate_leaf_bytes(leaves.apply(i)) for i in range(leaves.size()))


def _estimate_leaf_bytes(leaf: Any) -> int:
    """Return the size of `leaf`, a JVM logical plan node; an RDD of unknown size has TASK_BYTES per partition."""
    byte_count = int(str(leaf.stats().sizeInBytes()))
    # Rows created in Python have no size, so each of their partitions counts as one task's worth.
    is_unsized = byte_count >= _UNKNOWN_SIZE and leaf.nodeName() == "LogicalRDD"
    return leaf.rdd().getNumPartitions() * TASK_BYTES if is_unsized else byte_count


def parse_relation_bytes(plan: str) -> float:
    """Return the total size of the relations in `plan`, the text of EXPLAIN COST: all that Spark Connect exposes.

    Return _UNKNOWN_SIZE if the total is 0 or `plan` states no size.
    """
    sizes = re.findall(r"Relation.*sizeInBytes=([\d.]+) ([KMGTPE]?)i?B", plan)
    return sum(float(number) * 1024 ** " KMGTPE".index(unit or " ") for number, unit in sizes) or _UNKNOWN_SIZE


def choose_partition_count(frame: DataFrame) -> int:
    """Return a partition count for `frame` that occupies every core however small it is, and grows with its size."""
    if has_spark_context(frame):
        return choose_task_count(frame.sparkSession, estimate_input_bytes(frame))
    # The core count is unknown here, so the session's setting applies, unless the input is far too small for it.
    byte_count = parse_relation_bytes(frame._explain_string(mode="cost"))  # type: ignore[operator]
    return min(_get_shuffle_partition_count(frame.sparkSession), max(2, ceil(byte_count / _MIN_TASK_BYTES)))


def choose_task_count(spark: SparkSession, byte_count: int, min_tasks_per_core: int = 2) -> int:
    """Return the task count for `byte_count` bytes of input in the classic session `spark`."""
    core_count, configured_count = spark.sparkContext.defaultParallelism, _get_shuffle_partition_count(spark)
    if byte_count >= _UNKNOWN_SIZE:
        return max(configured_count, min_tasks_per_core * core_count)
    task_count = core_count * max(min_tasks_per_core, ceil(byte_count / TASK_BYTES / core_count))
    if (spark.conf.get("spark.dynamicAllocation.enabled", None) or "").lower() == "true":
        # Executors are requested for pending tasks, so the cores registered so far must not limit the task count.
        task_count = max(task_count, min(configured_count, ceil(byte_count / _MIN_TASK_BYTES)))
    return min(task_count, MAX_TASKS)


def _get_shuffle_partition_count(spark: SparkSession) -> int:
    """Return `spark.sql.shuffle.partitions` of `spark`, or Spark's default where a platform sets it to "auto"."""
    setting = spark.conf.get("spark.sql.shuffle.partitions") or ""
    return int(setting) if setting.isdigit() else 200


def repartition_by_size(frame: DataFrame, *columns: str) -> DataFrame:
    """Return `frame` hash-partitioned by `columns` into `choose_partition_count(frame)` partitions.

    The count is explicit because adaptive execution would merge a small but CPU-bound stage into one task.
    """
    return frame.repartition(choose_partition_count(frame), *columns)


def reject_oversized_clusters(frame: DataFrame, keys: tuple[str, ...] = ("cluster_id",)) -> DataFrame:
    """Return `frame` partitioned by `keys[0]`, with no `text` and a `reason` in each row of a cluster past the limits.

    The columns `keys` together identify a cluster. The limits are MAX_CLUSTER_ARTICLES and MAX_CLUSTER_BYTES. A row
    that had no `text`, or already had a `reason`, is unchanged.
    """
    cluster = Window.partitionBy(*keys)
    is_usable = F.col("reason").isNull() & F.col("text").isNotNull()
    has_too_many = F.count(F.when(is_usable, 1)).over(cluster) > MAX_CLUSTER_ARTICLES
    is_too_long = F.sum(F.when(is_usable, F.octet_length("text"))).over(cluster) > MAX_CLUSTER_BYTES
    is_rejected = is_usable & (has_too_many | is_too_long)
    return repartition_by_size(frame, keys[0]).withColumns(
        {
            "text": F.when(~is_rejected, F.col("text")),
            "reason": F.when(is_rejected, RejectionReason.CLUSTER_TOO_LARGE.value).otherwise(F.col("reason")),
        }
    )


def map_clusters(frame: DataFrame, function: ClusterFunction, schema: str, is_partitioned: bool = False) -> DataFrame:
    """Return the rows, of the DDL `schema`, that `function(cluster_id, rows)` yields for each cluster of `frame`.

    An input row is a named tuple. `is_partitioned` states that each cluster's rows are already in one partition, as
    after `reject_oversized_clusters`.
    """
    partitioned = frame if is_partitioned else repartition_by_size(frame, "cluster_id")
    return map_rows(partitioned.sortWithinPartitions("cluster_id"), partial(_apply_to_clusters, function), schema)


def _apply_to_clusters(function: ClusterFunction, rows: Iterator[Any]) -> Iterator[dict[str, Any]]:
    for cluster_id, cluster_rows in groupby(rows, key=attrgetter("cluster_id")):
        yield from function(cluster_id, list(cluster_rows))
