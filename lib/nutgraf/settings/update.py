"""The settings of the `update` job."""

from dataclasses import dataclass

from nutgraf.settings.declaration import declare_option
from nutgraf.settings.jobs import SummarizeSettings


@dataclass(frozen=True, kw_only=True)
class UpdateSettings(SummarizeSettings):
    previous: str | None = declare_option(None, "the output of the last run; the first run has none", "DIR")
    window: int = declare_option(
        30, "a story closes after this many days without an article", "DAYS", minimum=1, maximum=36_500
    )
