"""The executor function of `summarize`: from input rows, sorted by cluster, to result rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from nutgraf import pipeline
from nutgraf.report.excerpts import build_story_header
from nutgraf.schema.dates import UNPARSED_DATE_NOTE, UNPARSED_DATES_REMARK
from nutgraf.schema.records import Article, Summary
from nutgraf.schema.rejections import RejectionReason
from nutgraf.settings import Settings
from nutgraf.tasks.records import classify_records, make_article
from nutgraf.tasks.report_entries import ReportEntryQueue
from nutgraf.tasks.scoring import build_report_entry

_COPIED_RECORD_COLUMNS = ("reason", "note", "source", "doc_id", "title", "date", "url", "outlet")


@dataclass
class ClusterInput:
    """What the rows of one cluster hold. `read_rows` fills it."""

    used_rows: list[Any] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    query: str | None = None
    invalid_count: int = 0  # of the records that the readers rejected
    invalid_reasons: set[str] = field(default_factory=set)
    update: Summary | None = None  # of what is new in the story, for the report

    def read_rows(self, rows: Iterable[Any]) -> Iterator[dict[str, Any]]:
        """Consume one cluster's `rows`, and yield a `tables.RECORD` mapping for each that is an input record."""
        for row, status in self.classify_rows(rows):
            if status == "used":
                self.used_rows.append(row)
            copied = {name: getattr(row, name) for name in _COPIED_RECORD_COLUMNS}
            yield copied | {"status": status, "record": row.record if status == "rejected" else None}

    def classify_rows(self, rows: Iterable[Any]) -> Iterator[tuple[Any, str]]:
        """Yield each input record among `rows`, and its status."""
        return classify_records(self._extract_auxiliary_rows(rows))

    def _extract_auxiliary_rows(self, rows: Iterable[Any]) -> Iterator[Any]:
        """Store the references and the query among `rows`, and yield the other rows."""
        for row in rows:
            if row.reason is not None:
                self.invalid_count += 1
                self.invalid_reasons.add(row.reason)
                yield row
            elif row.text is not None:
                yield row
            elif row.reference is not None:
                self.references.append(row.reference)
            else:
                self.query = row.query

    def compute_summaries(self, settings: Settings) -> list[Summary]:
        """Return one summary for each method of `settings`, or none if the cluster has no input record.

        Each summary is "failed" if the cluster was rejected as too large.
        """
        if (too_large := RejectionReason.CLUSTER_TOO_LARGE) in self.invalid_reasons:
            return [Summary(method, "failed", f"no article was read: {too_large}") for method in settings.methods]
        return self.summarize_articles(list(map(make_article, self.used_rows)), settings)

    def summarize_articles(self, articles: Sequence[Article], settings: Settings) -> list[Summary]:
        """Return the summaries of `articles` under `settings`, with a message about any unusable records.

        With no `articles`, return an "empty" summary for each method if any record was unusable, and otherwise [].
        """
        remark = f"{self.invalid_count:,} unusable record{'s' * (self.invalid_count > 1)} left out"
        remark += f": {min(self.invalid_reasons, default='')}"
        if not articles:
            return [Summary(method, "empty", remark) for method in settings.methods if self.invalid_count]
        summaries = pipeline.summarize_cluster(articles, settings, self.query)
        remarks = [remark] if self.invalid_count else []
        if undated_count := sum(row.note == UNPARSED_DATE_NOTE for row in self.used_rows):
            remarks.append(f"{UNPARSED_DATES_REMARK}: {undated_count}")
        return [replace(s, message="; ".join(filter(None, (s.message, *remarks))) or None) for s in summaries]

    def list_articles(self) -> Sequence[Any]:
        """Return the articles that the summaries may cite, each with the fields of an `Article`."""
        return self.used_rows

    def generate_results(self, summaries: Sequence[Summary]) -> Iterator[dict[str, Any]]:
        """Yield the `summary` column of `tables.TASK_RESULT` for each of `summaries`."""
        return ({"summary": convert_summary_to_row(summary)} for summary in summaries)

    def build_header(self, cluster_id: str, summaries: Sequence[Summary]) -> dict[str, Any]:
        """Return the header of the cluster `cluster_id`, which has `summaries`, for the report."""
        return build_story_header(cluster_id, summaries, self.used_rows)


def generate_summary_rows(settings: Settings, rows: Iterator[Any]) -> Iterator[dict[str, Any]]:
    """Yield `cluster_id` and the `tables.SUMMARY` columns for each cluster of `rows` and each method of `settings`."""
    for cluster_id, cluster_rows in groupby(rows, key=attrgetter("cluster_id")):
        cluster = ClusterInput()
        for _ in cluster.read_rows(cluster_rows):
            pass
        for summary in cluster.compute_summaries(settings):
            yield {"cluster_id": cluster_id, **convert_summary_to_row(summary)}


def generate_task_results(
    settings: Settings,
    is_scored: bool,
    rows: Iterator[Any],
    make_cluster: Callable[[], ClusterInput] = ClusterInput,
    task_count: int = 1,
) -> Iterator[dict[str, Any]]:
    """Yield the `tables.TASK_RESULT` rows for one partition's `rows`, which are sorted by `shard` and `cluster_id`.

    These are each cluster's summaries under `settings`, the status of each record, and report entries. If `is_scored`,
    every cluster gets a full entry, for the ROUGE totals; otherwise only the partition's top stories do. `make_cluster`
    returns the object that reads and summarizes one cluster, and `task_count` is the number of partitions.
    """
    queue = ReportEntryQueue(task_count)
    for (shard, cluster_id), cluster_rows in groupby(rows, key=attrgetter("shard", "cluster_id")):
        key, cluster = {"shard": shard, "cluster_id": cluster_id}, make_cluster()
        yield from (key | {"record": record} for record in cluster.read_rows(cluster_rows))
        if cluster_id is None:
            continue
        summaries = cluster.compute_summaries(settings)
        yield from (key | result for result in cluster.generate_results(summaries))
        if cluster.query is not None:
            yield key | {"record": {"status": "query" if summaries else "unmatched query"}}
        query = cluster.query or settings.query
        header = cluster.build_header(cluster_id, summaries) if summaries else None
        arguments = cluster_id, summaries, cluster.list_articles(), cluster.references, settings.words, query
        build_entry = partial(build_report_entry, *arguments, header, cluster.update)
        if is_scored and (summaries or cluster.references):
            yield key | {"entry": build_entry()}
        elif header:
            yield from queue.push_story(key, header, build_entry)
    yield from queue.generate_top_rows()


def convert_summary_to_row(summary: Summary) -> dict[str, Any]:
    """Return `summary` as a mapping with the columns of `tables.SUMMARY`."""
    return vars(summary) | {"summary": summary.text, "sentences": [s._asdict() for s in summary.sentences]}
