"""The settings of timelines."""

from dataclasses import dataclass, fields
from typing import Any

from nutgraf.errors import InputError, make_unknown_name_error
from nutgraf.schema.language_codes import require_language_code
from nutgraf.settings.date_range import normalize_date_range
from nutgraf.settings.declaration import declare_argument, declare_option, validate_fields
from nutgraf.settings.jobs import INPUT_HELP, TableJobSettings
from nutgraf.settings.summary import declare_language


@dataclass(frozen=True, kw_only=True)
class TimelineOptions:
    """The settings that determine a timeline. Construction raises InputError for an invalid value."""

    query: str | None = declare_option(None, "the subject: use only the articles that have its words", "TEXT")
    dates: int = declare_option(20, "the maximum number of dates", minimum=1, maximum=1000)
    sentences: int = declare_option(1, "the maximum number of sentences for a date", minimum=1, maximum=20)
    since: str | None = declare_option(None, "the earliest date to list, as YYYY-MM-DD", "DATE")
    until: str | None = declare_option(None, "the latest date to list, as YYYY-MM-DD", "DATE")
    language: str | None = declare_language()
    verbatim: bool = declare_option(False, "print sentences whole, with nothing trimmed")

    def __post_init__(self) -> None:
        normalize_date_range(self)
        validate_fields(self)
        object.__setattr__(self, "language", require_language_code(self.language))
        object.__setattr__(self, "query", (self.query or "").strip() or None)


@dataclass(frozen=True, kw_only=True)
class TimelineSettings(TableJobSettings, TimelineOptions):
    input: str = declare_argument(INPUT_HELP)
    queries: str | None = declare_option(None, "cluster_id and query; on a loose archive, a timeline for each", "FILE")

    def __post_init__(self) -> None:
        TimelineOptions.__post_init__(self)
        if self.query is not None and self.queries is not None:
            raise InputError("give `query` or `queries`, not both")


def build_timeline_options(**keywords: Any) -> TimelineOptions:
    """Return the options that `keywords` set. Raises InputError for an unknown name or an invalid value."""
    names = [field.name for field in fields(TimelineOptions)]
    if unknown_names := sorted(keywords.keys() - names):
        raise make_unknown_name_error("setting", unknown_names[0], names)
    return TimelineOptions(**keywords)
