"""The order of stories in the report and in exports."""

from collections.abc import Mapping
from datetime import date
from typing import Any


def get_importance_key(story: Mapping[str, Any]) -> tuple[int, int, int]:
    """Return the key that sorts the most important `story` first: by outlet count, article count, then last date.

    The key is (-outlet count, -article count, -ordinal of `last_date`); the last element is 0 for an undated story.
    """
    last_day = date.fromisoformat(story["last_date"]).toordinal() if story["last_date"] else 0
    return -len(story["outlets"]), -story["articles"], -last_day


def get_rank_key(story: Mapping[str, Any]) -> tuple[tuple[float, ...], str]:
    """Return (numeric key, cluster_id), which sorts `story` by its relevance to a query, if any, then by importance."""
    return (-float(story["relevance"] or 0), *map(float, get_importance_key(story))), story["cluster_id"]
