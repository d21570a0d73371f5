"""The formatting of numbers, dates and names for the report and the terminal."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def format_count(count: int, singular: str, plural: str | None = None) -> str:
    """Return `count` followed by its noun, as in "1,200 stories". `plural` defaults to `singular` plus "s"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_names(names: Sequence[str], max_count: int) -> str:
    """Return the first `max_count` of `names` as one line, with a count of any others, as in "A, B and 3 more"."""
    unlisted_count = len(names) - max_count
    return ", ".join(names[:max_count]) + (f" and {unlisted_count:,} more" if unlisted_count > 0 else "")


def format_points(score: float) -> str:
    """Return `score`, from 0 to 1, multiplied by 100 and with two decimals."""
    return f"{100 * score:.2f}"


def format_p_value(metric_result: Mapping[str, Any]) -> str:
    """Return the display text for `p` in `metric_result`, one method's entry for one metric in run.json.

    Without a p-value, the text is "best" for the best method and "n/a" for any other.
    """
    if metric_result["p"] is None:
        return "best" if metric_result["best"] else "n/a"
    return "<0.001" if metric_result["p"] < 0.001 else f"{metric_result['p']:.3f}"


def format_date_range(first_date: str, last_date: str | None = None) -> str:
    """Return two ISO dates as a range such as "11–14 Mar 2025", with a common month or year written once.

    If `last_date` is None or equals `first_date`, the result is that one date: "11 Mar 2025".
    """
    start, end = (
        [str(d.day), _MONTHS[d.month - 1], str(d.year)]
        for d in map(date.fromisoformat, (first_date, last_date or first_date))
    )
    while start and start[-1] == end[len(start) - 1]:
        start.pop()
    dash = " – " if len(start) > 1 else "–" if start else ""
    return " ".join(start) + dash + " ".join(end)


def get_web_host(url: str | None) -> str | None:
    """Return the host of `url` without "www.", or None unless it is an http(s) URL.

    The host includes any port. Only http(s) URLs become links, because another scheme could run a script or open a
    local file.
    """
    match = re.match(r"(?ia)https?://(?:[^/\\?#]*@)?(?:www\.)?([^\s/\\?#]+)", url or "")
    return match[1] if match else None
