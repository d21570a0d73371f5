"""Collection of a run's report data on the driver: its ROUGE totals and a bounded number of stories.

A cluster's entry is built in the task that holds its articles, so selecting the stories needs no join or shuffle.
"""

import json
from collections.abc import Iterator
from itertools import accumulate, takewhile
from math import ceil
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.report.data import MAX_HEADLINES, MAX_STORIES, MAX_STORY_BYTES, ReportData
from nutgraf.report.score_totals import ScoreAggregator
from nutgraf.spark.runtime.partitioning import choose_partition_count

_PARTITIONS_PER_FETCH = 16


def select_scores(entries: DataFrame) -> DataFrame:
    """Return the `scores` table, with a row per cluster, method and metric, from `tables.REPORT_ENTRY` rows."""
    return entries.select("cluster_id", F.inline("scores"))


def collect_report_data(entries: DataFrame, word_limit: int, is_scored: bool) -> ReportData:
    """Return the top stories of `entries` (`tables.REPORT_ENTRY`), the next ones' headers and any ROUGE totals.

    Scores are read only if `is_scored`; `word_limit` goes into their signature. `entries` is read several times, so it
    should be stored or cached.
    """
    listed = entries.where("header IS NOT NULL").select("cluster_id", "story_bytes", "header", "rank")
    rows = listed.orderBy("rank", "cluster_id").limit(MAX_HEADLINES).drop("rank").collect()
    total_bytes = accumulate(takewhile(bool, (row.story_bytes for row in rows[:MAX_STORIES])))  # 0: a header alone
    top_ids = [row.cluster_id for row, total in zip(rows, total_bytes, strict=False) if total <= MAX_STORY_BYTES]
    evaluation = _aggregate_scores(entries, word_limit) if is_scored else None
    extremes = evaluation["best"] + evaluation["worst"] if evaluation else []
    extreme_ids = [cluster["cluster_id"] for cluster in extremes if cluster["cluster_id"] not in top_ids]
    stories = _fetch_stories(entries, top_ids + extreme_ids)
    headers = [json.loads(header) for cluster_id, _, header in rows[len(top_ids) :] if cluster_id not in extreme_ids]
    cluster_count = len(rows) if len(rows) < MAX_HEADLINES else listed.count()
    return ReportData(cluster_count, stories[: len(top_ids)], stories[len(top_ids) :], evaluation, headers)


def _aggregate_scores(entries: DataFrame, word_limit: int) -> dict[str, Any]:
    """Return the `evaluation` object of run.json for `entries`, whose summaries were scored at `word_limit` words."""
    aggregator = ScoreAggregator(word_limit)
    for row in _stream_rows(entries.select("cluster_id", *aggregator.COLUMNS)):
        aggregator.add_cluster(*row)
    return aggregator.build_evaluation()


def _stream_rows(frame: DataFrame) -> Iterator[Any]:
    """Return the rows of `frame`: a small one in one Spark job, a large one in parts, to bound the driver's memory."""
    fetch_count = ceil(choose_partition_count(frame) / _PARTITIONS_PER_FETCH)
    return frame.coalesce(fetch_count).toLocalIterator(prefetchPartitions=True)


def _fetch_stories(entries: DataFrame, cluster_ids: list[str]) -> list[dict[str, Any]]:
    """Return the parsed `story` of `entries` for each of `cluster_ids`, in that order."""
    if not cluster_ids:
        return []
    # `isin` would call the JVM for each id. In hexadecimal, no id can be parsed as SQL.
    literals = ", ".join(f"X'{cluster_id.encode().hex()}'" for cluster_id in cluster_ids)
    rows = entries.where(f"CAST(cluster_id AS BINARY) IN ({literals})").select("cluster_id", "story").collect()
    stories: dict[str, str] = dict(rows)
    return [json.loads(stories[cluster_id]) for cluster_id in cluster_ids]
