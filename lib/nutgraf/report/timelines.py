"""A timeline's entry in the report, and the positions of its dates above the chart of coverage."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from nutgraf.report.coverage import CoverageChart, build_coverage_chart
from nutgraf.report.excerpts import build_story_entry
from nutgraf.schema.records import Summary
from nutgraf.schema.timelines import Timeline

_MAX_MARKERS = 40
_MAX_LANES = 7
_MIN_MARKER_DISTANCE = 5  # percent of the chart's width: a marker's diameter on a phone
_MIN_MARGIN_DAYS = 14


class Marker(NamedTuple):
    number: int  # of its entry, from 1
    x: float  # percent of the chart's width
    lane: int  # 0 is nearest to the chart


def build_timeline_digest(
    cluster_id: str, query: str | None, timeline: Timeline, articles: Sequence[Any]
) -> dict[str, Any]:
    """Return the JSON-serializable digest entry of `timeline`. Each of `articles` has the fields of an `Article`."""
    summaries = [Summary("timeline", "ok", sentences=entry.sentences) for entry in timeline.entries]
    story = build_story_entry({}, summaries or [Summary("timeline", "empty")], articles, (), {}, query)
    return {
        "cluster_id": cluster_id,
        "query": story["query"],
        "status": timeline.status,
        "message": timeline.message,
        "articles": timeline.articles,
        "days": dict(timeline.coverage),
        "sources": story["sources"],
        "entries": [
            entry._asdict() | {"sentences": summary["sentences"]}
            for entry, summary in zip(timeline.entries, story["summaries"], strict=False)
        ],
    }


def plot_timeline(digest: Mapping[str, Any]) -> tuple[CoverageChart | None, list[Marker]]:
    """Return the coverage chart of the timeline `digest`, if it has one, and the markers of its top entries.

    The chart spans the entries. An entry has no marker if its distance from the covered days exceeds both their span
    and _MIN_MARGIN_DAYS. With no chart, the result is (None, []).
    """
    if not digest["days"]:
        return None, []
    first_day, last_day = _parse_day(min(digest["days"])), _parse_day(max(digest["days"]))
    margin = max(last_day - first_day, _MIN_MARGIN_DAYS)
    entries = {
        number: entry
        for number, entry in enumerate(digest["entries"], 1)
        if first_day - margin <= _parse_day(entry["date"]) <= last_day + margin
    }
    entry_dates = [entry["date"] for entry in entries.values()]
    article_counts = _crop_coverage(digest["days"], entry_dates)
    if (chart := build_coverage_chart(article_counts, entry_dates)) is None:
        return None, []
    chart = chart._replace(outlier_count=sum(digest["days"].values()) - sum(b.article_count for b in chart.bins))
    lane_ends = [-float(_MIN_MARKER_DISTANCE)] * _MAX_LANES
    markers = []
    for number in sorted(sorted(entries, key=lambda number: -entries[number]["score"])[:_MAX_MARKERS]):
        x = _compute_position(chart, entries[number]["date"])
        free_lanes = (lane for lane, end in enumerate(lane_ends) if x - end >= _MIN_MARKER_DISTANCE)
        lane = next(free_lanes, lane_ends.index(min(lane_ends)))
        lane_ends[lane] = x
        markers.append(Marker(number, x, lane))
    return chart, markers


def _crop_coverage(article_counts: Mapping[str, int], entry_dates: Sequence[str]) -> Mapping[str, int]:
    """Return the `article_counts` of the days around the ascending ISO `entry_dates`, or all if there are none.

    All are also returned if no day is in that range.
    """
    if not entry_dates:
        return article_counts
    first_day, last_day = _parse_day(entry_dates[0]), _parse_day(entry_dates[-1])
    margin = max((last_day - first_day) // 10, _MIN_MARGIN_DAYS)
    days = range(first_day - margin, last_day + margin + 1)
    return {day: count for day, count in article_counts.items() if _parse_day(day) in days} or article_counts


def _parse_day(iso_date: str) -> int:
    """Return the proleptic Gregorian ordinal of `iso_date`."""
    return date.fromisoformat(iso_date).toordinal()


def _compute_position(chart: CoverageChart, iso_date: str) -> float:
    """Return the position of noon on `iso_date`, which is within `chart`, in percent of its width."""
    index, chart_bin = next((i, b) for i, b in enumerate(chart.bins) if iso_date <= b.last_date)
    day, first_day, last_day = map(date.fromisoformat, (iso_date, chart_bin.first_date, chart_bin.last_date))
    return 100 * (index + ((day - first_day).days + 0.5) / ((last_day - first_day).days + 1)) / len(chart.bins)
