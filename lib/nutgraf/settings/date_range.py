"""Validation of the `since` and `until` settings."""

from datetime import date
from typing import Any

from nutgraf.errors import InputError


def normalize_date_range(settings: Any) -> None:
    """Convert `since` and `until` of the frozen dataclass `settings` to YYYY-MM-DD, in place.

    Raises InputError unless each is a date, ISO text or None, and they are in order. Call this from `__post_init__`.
    """
    for name in ("since", "until"):
        if (value := getattr(settings, name)) is not None:
            try:
                day = date.fromisoformat(value.isoformat()[:10] if isinstance(value, date) else str(value))
            except ValueError:
                raise InputError(f"`{name}` must be a date such as 2024-05-03, not {value!r}") from None
            object.__setattr__(settings, name, day.isoformat())
    if settings.since and settings.until and settings.since > settings.until:
        raise InputError(f"`since` ({settings.since}) is after `until` ({settings.until})")
