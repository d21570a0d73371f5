"""The executor function of `update`: a story's stored content and new records, to its summaries and new content."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from nutgraf import pipeline
from nutgraf.clustering.history import convert_to_day
from nutgraf.clustering.open_story import OpenStory, merge_stories
from nutgraf.schema.records import Article, Summary, deduplicate_articles
from nutgraf.schema.rejections import RejectionReason
from nutgraf.settings import Settings
from nutgraf.tasks.records import make_article, reject_conflict
from nutgraf.tasks.summarization import ClusterInput, convert_summary_to_row


class UpdateRun(NamedTuple):
    previous_article_count: int  # of the feed, before this run
    day: int  # the clock; see `History`
    window: int
    has_cluster_ids: bool


@dataclass(kw_only=True)
class StoryInput(ClusterInput):
    """What the rows of one story hold in `run`.

    A row has a `fingerprint`, and `is_duplicate` if an earlier run used its text. The row of a stored story has its
    `content` and `last_day`; several such rows mean that those stories merge.
    """

    run: UpdateRun
    stored_stories: list[OpenStory] = field(default_factory=list)  # the oldest first
    story: OpenStory | None = None  # after this run
    updates: list[Summary] = field(default_factory=list)  # by method

    def classify_rows(self, rows: Iterable[Any]) -> Iterator[tuple[Any, str]]:
        """Yield each input record among `rows` and its status, given the articles that the story already has."""
        duplicate_rows: list[Any] = []
        new_rows = []
        for row, status in super().classify_rows(self._extract_known_rows(rows, duplicate_rows)):
            if status == "used":
                new_rows.append(row)
            else:
                yield row, status
        yield from ((row, "duplicate") for row in duplicate_rows)
        if self.run.has_cluster_ids and new_rows:  # otherwise clustering has applied the window
            first_day = min(convert_to_day(row.date) if row.date else self.run.day for row in new_rows)
            self.stored_stories = [s for s in self.stored_stories if first_day - s.last_day <= self.run.window]
        self.stored_stories.sort(key=OpenStory.get_age_key)
        stored_articles = self._list_stored_articles()
        texts, doc_ids = {a.text for a in stored_articles}, {a.doc_id for a in stored_articles}
        for row in new_rows:
            if row.text in texts:
                yield row, "duplicate"
            else:
                yield (reject_conflict(row), "rejected") if row.doc_id in doc_ids else (row, "used")

    def _extract_known_rows(self, rows: Iterable[Any], duplicate_rows: list[Any]) -> Iterator[Any]:
        """Store the stories among `rows`, append those marked `is_duplicate` to `duplicate_rows`, yield the others."""
        for row in rows:
            if row.content is not None:
                self.stored_stories.append(OpenStory.decode(row.content, row.last_day))
            elif row.is_duplicate:
                duplicate_rows.append(row)
            else:
                yield row

    def _list_stored_articles(self) -> list[Article]:
        return [article for story in self.stored_stories for article in story.articles]

    def compute_summaries(self, settings: Settings) -> list[Summary]:
        """Return the whole story's summary for each method of `settings`, or none if it has not changed.

        This also sets `story` and `updates`, and `update` if a stored story has changed.
        """
        stories, run = list(self.stored_stories), self.run
        new_articles = list(map(make_article, self.used_rows))
        if new_articles:
            cluster_id = self.used_rows[0].cluster_id
            stories.append(OpenStory.from_articles(cluster_id, run.previous_article_count, new_articles, run.day))
        self.story = story = merge_stories(stories) if stories else None
        is_too_large = RejectionReason.CLUSTER_TOO_LARGE in self.invalid_reasons
        if is_too_large or not self.stored_stories:
            self.updates = super().compute_summaries(settings) if new_articles or is_too_large else []
            return self.updates
        if story is None or len(stories) == 1:
            return []
        if new_articles:
            self.updates = pipeline.summarize_update(new_articles, self._list_stored_articles(), settings, self.query)
        else:  # the article that merged the stories was rejected
            self.updates = [Summary(method, "empty") for method in settings.methods]
        self.update = self.updates[0]
        totals: dict[str, Any] = {
            "articles": story.article_count,
            "first_date": story.first_date,
            "last_date": max(story.date_counts, default=None),
            "outlets": tuple(outlet for outlet, _ in story.outlet_counts.most_common()),
        }
        summaries = self.summarize_articles(story.articles, settings)
        return [
            replace(update if update.status == "failed" else summary, **totals)
            for summary, update in zip(summaries, self.updates, strict=True)
        ]

    def list_articles(self) -> Sequence[Any]:
        """Return the stored articles and the new ones."""
        return deduplicate_articles(self.story.articles) if self.story else []

    def generate_results(self, summaries: Sequence[Summary]) -> Iterator[dict[str, Any]]:
        """Yield the `summary` of each of `summaries`, and then the `story`, as columns of `tables.UPDATE_RESULT`."""
        merged_ids = sorted(story.cluster_id for story in self.stored_stories[1:])
        for summary, update in zip(summaries, self.updates, strict=True):
            update_row = convert_summary_to_row(update)
            columns = {"update_summary": update_row["summary"], "update_sentences": update_row["sentences"]}
            columns |= self._describe_change() | {"merged_ids": merged_ids}
            yield {"summary": convert_summary_to_row(summary) | columns}
        if story := self.story:
            stored = {"created": story.created, "first_date": story.first_date, "last_day": story.last_day}
            fingerprints = [row.fingerprint for row in self.used_rows]
            yield {"story": stored | {"content": story.encode(), "fingerprints": fingerprints}}

    def build_header(self, cluster_id: str, summaries: Sequence[Summary]) -> dict[str, Any]:
        """Return the story's header for the report, with its change and the dates of all its articles."""
        days = {"days": dict(sorted(self.story.date_counts.items()))} if self.story else {}
        return super().build_header(cluster_id, summaries) | days | self._describe_change()

    def _describe_change(self) -> dict[str, Any]:
        """Return the `change` ("new" or "updated") and `new_articles` (a count) columns of the story."""
        return {"change": "updated" if self.stored_stories else "new", "new_articles": len(self.used_rows)}
