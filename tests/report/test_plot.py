from hypothesis import example, given
from hypothesis import strategies as st

from nutgraf.report.plot import Axis, classify_significance


@given(st.floats(0, 1), st.floats(0, 1))
@example(0, 0)
@example(1, 1)
@example(0, 1)
def test_axis_spans_intervals_with_two_to_five_ticks(first_limit, second_limit):
    low, high = sorted((first_limit, second_limit))
    axis = Axis.from_intervals([{"low": low, "high": high}])
    assert 2 <= len(axis.ticks) <= 5
    assert 0 <= axis.ticks[0] <= 100 * low + 1e-9 and 100 * high - 1e-9 <= axis.ticks[-1] <= 100
    assert (axis.format_position(axis.ticks[0]), axis.format_position(axis.ticks[-1])) == ("0.0%", "100.0%")


def test_classify_significance_returns_behind_only_below_significance_level():
    cases = [(True, None), (False, 0.2), (False, None), (False, 0.01)]
    assert [classify_significance({"best": best, "p": p}) for best, p in cases] == ["best", "level", "level", "behind"]
