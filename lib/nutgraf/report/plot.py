"""The axis and the significance classes of the score plot."""

from collections.abc import Mapping, Sequence
from math import ceil, floor
from typing import Any, NamedTuple

SIGNIFICANCE_LEVEL = 0.05
_TICK_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 25)
_MAX_STEP_COUNT = 4


class Axis(NamedTuple):
    """A plot axis in ROUGE points, from 0 to 100."""

    ticks: list[float]

    @classmethod
    def from_intervals(cls, estimates: Sequence[Mapping[str, float]]) -> Axis:
        """Return an axis of 2 to 5 round ticks that spans the `low` and `high` (from 0 to 1) of all `estimates`."""
        low, high = 100 * min(e["low"] for e in estimates), 100 * max(e["high"] for e in estimates)
        step = next(step for step in _TICK_STEPS if ceil(high / step) - floor(low / step) <= _MAX_STEP_COUNT)
        first_tick = min(floor(low / step), round(100 / step) - 1)
        return cls([round(step * tick, 1) for tick in range(first_tick, max(ceil(high / step), first_tick + 1) + 1)])

    def format_position(self, points: float) -> str:
        """Return the position of the value `points` as a CSS percentage of the axis length."""
        return f"{(points - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.1%}"


def classify_significance(metric_result: Mapping[str, Any]) -> str:
    """Return the CSS class for `metric_result`, one method's entry for one metric in run.json.

    The class is "best", "behind" if the method is significantly below the best, or "level" otherwise.
    """
    if metric_result["best"]:
        return "best"
    return "behind" if metric_result["p"] is not None and metric_result["p"] < SIGNIFICANCE_LEVEL else "level"
