"""The settings of `search`."""

from dataclasses import dataclass

from nutgraf.errors import InputError
from nutgraf.settings.date_range import normalize_date_range
from nutgraf.settings.declaration import declare_option, validate_fields

MAX_QUERY_CHARACTERS = 10_000


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    """Construction raises InputError for an invalid value."""

    query: str | None = declare_option(None, "words or a question; required", "TEXT")
    top: int = declare_option(10, "the maximum number of stories", minimum=1)
    since: str | None = declare_option(None, "only stories that ran on or after this day, as YYYY-MM-DD", "DATE")
    until: str | None = declare_option(None, "only stories that ran on or before this day", "DATE")

    def __post_init__(self) -> None:
        normalize_date_range(self)
        validate_fields(self)
        if not (self.query or "").strip():
            raise InputError("give `query`: the words or the question to search for")
        if len(self.query or "") > MAX_QUERY_CHARACTERS:
            raise InputError(f"`query` is past the limit of {MAX_QUERY_CHARACTERS:,} characters; shorten it")
