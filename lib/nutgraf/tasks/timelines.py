"""The executor function of `timeline`: from input rows, sorted by cluster, to result rows."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from nutgraf.pipeline import format_error
from nutgraf.report.timelines import build_timeline_digest
from nutgraf.schema.rejections import RejectionReason
from nutgraf.schema.timelines import UNMATCHED_STATUS, Timeline, TimelineEntry
from nutgraf.settings.timeline import TimelineOptions
from nutgraf.tasks.records import classify_records, make_article
from nutgraf.timelines.builder import build_timeline

_COPIED_RECORD_COLUMNS = ("reason", "note", "source", "doc_id", "title", "date", "url", "outlet", "record")


def generate_timeline_results(options: TimelineOptions, rows: Iterator[Any]) -> Iterator[dict[str, Any]]:
    """Yield the `timelines.TASK_RESULT` rows for one partition's `rows`, which are sorted by `shard` and `cluster_id`.

    A row is an input record, or it holds its cluster's `query`, which overrides that of `options`.
    """
    for (shard, cluster_id), cluster_rows in groupby(rows, key=attrgetter("shard", "cluster_id")):
        key = {"shard": shard, "cluster_id": cluster_id}
        if cluster_id is None:
            statuses = ((row, "rejected" if row.reason else UNMATCHED_STATUS) for row in cluster_rows)
            yield from (key | _build_record_row(row, status) for row, status in statuses)
            continue
        queries: list[str] = []
        used_rows, is_too_large = [], False
        for row, status in classify_records(_extract_queries(cluster_rows, queries)):
            used_rows += [row] * (status == "used")
            is_too_large |= row.reason == RejectionReason.CLUSTER_TOO_LARGE
            yield key | _build_record_row(row, status)
        cluster_options = replace(options, query=queries[0]) if queries else options
        try:
            timeline = build_timeline(list(map(make_article, used_rows)), cluster_options)
        except Exception as error:  # one cluster never stops a run
            timeline = Timeline("failed", format_error(error))
        if is_too_large:
            timeline = Timeline("failed", f"no article was read: {RejectionReason.CLUSTER_TOO_LARGE}")
        yield from (key | {"entry": _convert_entry_to_row(entry)} for entry in timeline.entries)
        digest = json.dumps(build_timeline_digest(cluster_id, cluster_options.query, timeline, used_rows))
        outcome = {"status": timeline.status, "message": timeline.message, "articles": timeline.articles}
        yield key | {"timeline": outcome | {"digest": digest}}


def _extract_queries(rows: Iterable[Any], queries: list[str]) -> Iterator[Any]:
    """Yield the input records among `rows`, and append the query of each other row to `queries`."""
    for row in rows:
        if row.query is None:
            yield row
        else:
            queries.append(row.query)


def _build_record_row(row: Any, status: str) -> dict[str, Any]:
    """Return the `record` and `is_counted` columns for the input record `row`, which has `status`."""
    record = {name: getattr(row, name) for name in _COPIED_RECORD_COLUMNS}
    return {"record": record | {"status": status}, "is_counted": row.is_counted}


def _convert_entry_to_row(entry: TimelineEntry) -> dict[str, Any]:
    """Return `entry` as a mapping with the columns of `timelines.ENTRY`."""
    return entry._asdict() | {"summary": entry.text, "sentences": [s._asdict() for s in entry.sentences]}
