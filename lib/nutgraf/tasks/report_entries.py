"""The selection, within one task, of the stories whose summaries the report may show."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from heapq import heappush_max, heappushpop_max
from math import ceil, sqrt
from typing import Any

from nutgraf.report.data import MAX_STORIES
from nutgraf.report.ranking import get_rank_key
from nutgraf.tasks.scoring import build_header_entry


@dataclass
class _PendingEntry:
    rank_key: tuple
    row: dict[str, Any]
    header: Mapping[str, Any]
    build_entry: Callable[[], dict[str, Any]]

    def __lt__(self, other: _PendingEntry) -> bool:
        return self.rank_key < other.rank_key


class ReportEntryQueue:
    """Defers the report entries of the top stories of one of `task_count` tasks. Any other gets its header alone."""

    def __init__(self, task_count: int) -> None:
        # Clusters are hashed to tasks, so a task's share of the run's MAX_STORIES top stories is binomial. By
        # Bernstein's inequality, the probability that it exceeds this capacity is below 1e-13.
        mean = MAX_STORIES / task_count
        self._capacity = min(MAX_STORIES, ceil(mean + 8 * sqrt(mean) + 22))
        self._heap: list[_PendingEntry] = []

    def push_story(
        self, row: dict[str, Any], header: Mapping[str, Any], build_entry: Callable[[], dict[str, Any]]
    ) -> list[dict[str, Any]]:
        """Add the story of `header`, and return a list of the evicted story's result row, or [] if there is none.

        The evicted story is the lowest-ranked, and may be this one. A result row is the story's `row` plus `entry`.
        `build_entry` returns the story's full `tables.REPORT_ENTRY`.
        """
        pending = _PendingEntry(get_rank_key(header), row, header, build_entry)
        if len(self._heap) < self._capacity:
            heappush_max(self._heap, pending)
            return []
        evicted = heappushpop_max(self._heap, pending)
        return [evicted.row | {"entry": build_header_entry(evicted.header)}]

    def generate_top_rows(self) -> Iterator[dict[str, Any]]:
        """Yield the result rows, with full entries, of the stories that were not evicted."""
        return (pending.row | {"entry": pending.build_entry()} for pending in self._heap)
