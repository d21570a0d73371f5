"""The record types and table schema of timelines."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nutgraf.schema import tables
from nutgraf.schema.records import Sentence

UNMATCHED_STATUS = "unmatched"  # of a valid record that no query retrieves
WHOLE_INPUT_ID = "all"  # the `cluster_id` of an input that has neither a cluster column nor a query

ENTRY = f"date string, summary string, sentences array<{tables.SENTENCE}>, articles int, score double"
# As `tables.TASK_RESULT`. A record that several queries retrieve has a row for each, and only one `is_counted`.
TASK_RESULT = (
    f"shard int, cluster_id string, entry struct<{ENTRY}>, record struct<{tables.RECORD}>, is_counted boolean, "
    "timeline struct<status string, message string, articles int, digest string>"
)


class TimelineEntry(NamedTuple):
    """One date of a timeline."""

    date: str  # YYYY-MM-DD: the day of the event. Each sentence's own `date` is that of its article.
    sentences: tuple[Sentence, ...]
    articles: int  # the number that report on this date or refer to it
    score: float  # from 0 to 1: the date ranker's estimate that an editor would list this date

    @property
    def text(self) -> str:
        """Return the sentences, one per line."""
        return "\n".join(sentence.text for sentence in self.sentences)


@dataclass(frozen=True)
class Timeline:
    """The key dates of one subject."""

    status: Literal["ok", "empty", "failed"]
    message: str | None = None
    entries: tuple[TimelineEntry, ...] = ()  # by ascending date
    articles: int = 0  # the number that match the query, without duplicates
    coverage: tuple[tuple[str, int], ...] = ()  # (publication date, article count), by ascending date

    def __str__(self) -> str:
        lines = (f"{entry.date}  " + entry.text.replace("\n", "\n" + " " * 12) for entry in self.entries)
        return "\n".join(lines) or self.message or ""
