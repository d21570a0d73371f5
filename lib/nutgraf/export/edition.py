"""The content of an export, independent of its format."""

from collections.abc import Sequence
from typing import NamedTuple

from nutgraf.report.formatting import format_count, format_date_range, format_names

_MAX_LISTED_OUTLETS = 12


class CitedSentence(NamedTuple):
    """A sentence and its article. `url` is percent-encoded, and None unless it is an http(s) URL."""

    text: str
    doc_id: str
    date: str | None
    outlet: str | None
    url: str | None

    def format_citation(self) -> str:
        """Return the label of the article: its outlet, or else its id, and its date."""
        return (self.outlet or self.doc_id) + (f", {format_date_range(self.date)}" if self.date else "")


class TimelineDate(NamedTuple):
    date: str
    article_count: int
    sentences: Sequence[CitedSentence]


class Section(NamedTuple):
    title: str | None
    sentences: Sequence[CitedSentence]


class Story(NamedTuple):
    """A summarized story, or the subject of a timeline, which has `timeline` in place of `sentences`."""

    cluster_id: str
    headline: str
    first_date: str | None
    last_date: str | None
    article_count: int
    outlets: Sequence[str]
    sentences: Sequence[CitedSentence] = ()
    relevance: float | None = None
    change: str | None = None  # this and the next two come from `update`
    new_article_count: int | None = None
    update_sentences: Sequence[CitedSentence] = ()
    timeline: Sequence[TimelineDate] = ()

    def format_facts(self) -> str:
        """Return one line with the story's dates and size, and what a run of `update` or a query found."""
        facts = [
            self.change and self.change.capitalize(),
            self.first_date and format_date_range(self.first_date, self.last_date),
            format_count(self.article_count, "article")
            + (f", {self.new_article_count:,} new" if self.change == "updated" else ""),
            "Does not match the query" if self.relevance == 0 else None,
        ]
        return " · ".join(filter(None, facts))

    def format_outlets(self) -> str:
        """Return the first _MAX_LISTED_OUTLETS of `outlets` as one line, with a count of any others; "" if none."""
        return format_names(self.outlets, _MAX_LISTED_OUTLETS)

    def list_sections(self) -> list[Section]:
        """Return all the story's sentences in reading order: by date for a timeline, else what is new first."""
        if self.timeline:
            return [Section(format_date_range(entry.date), entry.sentences) for entry in self.timeline]
        if self.change != "updated":
            return [Section(None, self.sentences)]
        update_title = "What is new" if self.update_sentences else "Nothing new was reported"
        return [Section(update_title, self.update_sentences), Section("The story so far", self.sentences)]


class Edition(NamedTuple):
    job: str
    date: str  # on which the run started
    stories: Sequence[Story]  # in rank order
    total_count: int  # of the run's stories that have text, whether or not they are in `stories`
    omitted_count: int = 0  # of the run's stories whose summary is empty or failed

    def format_title(self) -> str:
        """Return the title, such as "Top 10 of 1,200 stories"."""
        total = format_count(self.total_count, *(["timeline"] if self.job == "timeline" else ["story", "stories"]))
        if len(self.stories) < self.total_count:
            return f"Top {len(self.stories):,} of {total}"
        if self.job == "timeline":
            return "Timeline" if self.total_count == 1 else total
        return f"{total} in brief"

    def format_byline(self) -> str:
        """Return the line under the title."""
        return f"Compiled on {format_date_range(self.date)} from the articles’ own sentences."
