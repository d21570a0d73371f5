from collections import Counter
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nutgraf.report.coverage import build_coverage_chart


@pytest.mark.parametrize(
    ("last_date", "expected_unit", "expected_first_bin"),
    [
        ("2025-03-14", "day", ("2025-03-11", "2025-03-11", 2)),
        ("2025-09-14", "week", ("2025-03-10", "2025-03-16", 3)),
        ("2029-03-14", "month", ("2025-03-01", "2025-03-31", 3)),
        ("2049-03-14", "year", ("2025-01-01", "2025-12-31", 3)),
    ],
)
def test_chart_unit_follows_date_range(last_date, expected_unit, expected_first_bin):
    chart = build_coverage_chart({"2025-03-11": 2, "2025-03-12": 1, last_date: 4})
    assert (chart.unit, chart.bins[0][:3], chart.bins[-1].article_count) == (expected_unit, expected_first_bin, 4)


def test_chart_leaves_out_and_counts_distant_outliers():
    chart = build_coverage_chart({"1970-01-01": 1, "2025-03-11": 200, "2025-03-13": 300})
    assert ([item.article_count for item in chart.bins], chart.outlier_count) == ([200, 0, 300], 1)


def test_chart_is_omitted_for_single_day():
    assert build_coverage_chart({"2025-03-11": 9}) is None


@given(st.lists(st.dates(date(1990, 1, 1), date(2030, 1, 1)), min_size=2, unique=True))
@example([date.min, date.max])
def test_bins_are_consecutive_and_count_their_own_dates(dates):
    days = [day.isoformat() for day in dates]
    bins = build_coverage_chart(Counter(days)).bins
    assert all(
        (date.fromisoformat(b.first_date) - date.fromisoformat(a.last_date)).days == 1 for a, b in pairwise(bins)
    )
    assert [b.article_count for b in bins] == [sum(b.first_date <= day <= b.last_date for day in days) for b in bins]
    assert sum(b.article_count for b in bins) == len(days)
