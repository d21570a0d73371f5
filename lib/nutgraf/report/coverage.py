"""The chart of coverage over time: article counts in bins of a day, a week, a month or a year."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from nutgraf.report.formatting import format_date_range

_MAX_TICK_COUNT = 5
_OUTLIER_FRACTION = 0.005  # of the articles, at each end of the date range


class _Unit(NamedTuple):
    name: str
    max_bin_count: int
    get_index: Callable[[date], int]
    get_first_day: Callable[[int], date]
    tick_steps: tuple[int, ...]


_UNITS = (
    _Unit("day", 92, date.toordinal, date.fromordinal, (1, 2, 3, 7, 14, 21)),
    _Unit("week", 105, lambda d: (d.toordinal() - 1) // 7, lambda i: date.fromordinal(7 * i + 1), (4, 8, 13, 26)),
    _Unit("month", 144, lambda d: 12 * d.year + d.month - 1, lambda i: date(i // 12, i % 12 + 1, 1), (12, 24, 36)),
    _Unit("year", 10_000, lambda d: d.year, lambda i: date(i, 1, 1), (5, 10, 20, 50, 100, 500, 2000)),
)


class Bin(NamedTuple):
    first_date: str
    last_date: str
    article_count: int
    tick_label: str | None


class CoverageChart(NamedTuple):
    unit: str  # the length of a bin
    bins: list[Bin]
    bin_indices: dict[str, int]  # by ISO date; an outlier has none
    outlier_count: int  # of the articles dated outside the bins


def build_coverage_chart(article_counts: Mapping[str, int], included_days: Sequence[str] = ()) -> CoverageChart | None:
    """Return the chart of `article_counts`, which is keyed by ISO date, or None if it spans less than two days.

    The result is also None if no count is positive. The range omits outlying dates, and is extended to the ISO dates
    `included_days`.
    """
    days = sorted(day for day, count in article_counts.items() if count)
    if not days or len({*days, *included_days}) < 2:
        return None
    endpoints = [*_find_date_range(days, article_counts), *map(date.fromisoformat, included_days)]
    first_day, last_day = min(endpoints), max(endpoints)
    unit = next(u for u in _UNITS if u.get_index(last_day) - u.get_index(first_day) < u.max_bin_count)
    indices = range(unit.get_index(first_day), unit.get_index(last_day) + 1)
    bin_indices = {day: i - indices.start for day in days if (i := unit.get_index(date.fromisoformat(day))) in indices}
    bin_counts: Counter[int] = Counter()
    for day, bin_index in bin_indices.items():
        bin_counts[bin_index] += article_counts[day]
    tick_step = next(step for step in unit.tick_steps if len(indices) <= step * _MAX_TICK_COUNT)
    bins = [_build_bin(unit, index, bin_counts[index - indices.start], index % tick_step == 0) for index in indices]
    return CoverageChart(unit.name, bins, bin_indices, sum(article_counts.values()) - bin_counts.total())


def _find_date_range(days: list[str], article_counts: Mapping[str, int]) -> tuple[date, date]:
    """Return the first and last of the sorted `days`, without the outliers at each end if those double the range."""
    totals = list(accumulate(article_counts[day] for day in days))
    margin = _OUTLIER_FRACTION * totals[-1]
    inner_first = next(day for day, total in zip(days, totals, strict=True) if total > margin)
    inner_last = next(day for day, total in zip(days, totals, strict=True) if total >= totals[-1] - margin)
    first, start, end, last = map(date.fromisoformat, (days[0], inner_first, inner_last, days[-1]))
    return (start, end) if start < end and 2 * (end - start) < last - first else (first, last)


def _build_bin(unit: _Unit, index: int, article_count: int, has_tick: bool) -> Bin:
    """Return the bin of `article_count` articles at `index`, a value of `unit.get_index`; labelled if `has_tick`."""
    first_day = unit.get_first_day(index)
    is_last_possible = index == unit.get_index(date.max)
    last_day = date.max if is_last_possible else unit.get_first_day(index + 1) - date.resolution
    label = format_date_range(first_day.isoformat()) if unit.name in ("day", "week") else str(first_day.year)
    return Bin(first_day.isoformat(), last_day.isoformat(), article_count, label if has_tick else None)
