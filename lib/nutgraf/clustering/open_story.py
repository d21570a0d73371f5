"""What the state keeps of a story that may gain articles. Its size does not grow with the story's."""

import json
from collections import Counter
from collections.abc import Sequence
from compression import zstd
from dataclasses import dataclass, field
from typing import Self

from nutgraf.clustering.history import convert_to_day
from nutgraf.schema.records import Article, get_sort_key

MAX_ARTICLES = 50
MAX_CHARACTERS = 20_000  # of a stored text. It is a prefix, so the offsets of its sentences stay valid
_FIRST_ARTICLE_COUNT = 10  # the rest of MAX_ARTICLES are the last to arrive
_MAX_TITLE_CHARACTERS = 1000
_MAX_COUNTER_KEYS = 400


@dataclass
class OpenStory:
    """The story `cluster_id`, which started when its feed had `created` articles and gained one on `last_day`."""

    cluster_id: str
    created: int
    last_day: int
    articles: list[Article] = field(default_factory=list)  # in order of arrival
    article_count: int = 0  # this and the following also cover the articles that are no longer stored
    first_date: str | None = None
    date_counts: Counter[str] = field(default_factory=Counter)
    outlet_counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def from_articles(cls, cluster_id: str, created: int, articles: Sequence[Article], current_day: int) -> Self:
        """Return the story of `articles`, which are not empty. An undated one counts as of `current_day`."""
        articles = sorted(articles, key=get_sort_key)
        last_day = max(convert_to_day(article.date) if article.date else current_day for article in articles)
        dates = Counter(article.date for article in articles if article.date)
        outlets = Counter(article.outlet for article in articles if article.outlet)
        return cls(cluster_id, created, last_day, articles, len(articles), min(dates, default=None), dates, outlets)

    @classmethod
    def decode(cls, content: bytes, last_day: int) -> Self:
        """Return the story whose `encode` returned `content`, with `last_day` on the current clock."""
        stored = json.loads(zstd.decompress(content))
        articles = [Article(**article) for article in stored["articles"]]
        counts = stored["article_count"], stored["first_date"], Counter(stored["dates"]), Counter(stored["outlets"])
        return cls(stored["cluster_id"], stored["created"], last_day, articles, *counts)

    def encode(self) -> bytes:
        """Return the story as Zstandard-compressed JSON, with its articles and counters cut to their limits."""
        articles = self.articles
        if len(articles) > MAX_ARTICLES:
            articles = articles[:_FIRST_ARTICLE_COUNT] + articles[_FIRST_ARTICLE_COUNT - MAX_ARTICLES :]
        stored = {
            "cluster_id": self.cluster_id,
            "created": self.created,
            "articles": [
                a._asdict() | {"text": a.text[:MAX_CHARACTERS], "title": a.title and a.title[:_MAX_TITLE_CHARACTERS]}
                for a in articles
            ],
            "article_count": self.article_count,
            "first_date": self.first_date,
            "dates": dict(sorted(self.date_counts.items())[-_MAX_COUNTER_KEYS:]),
            "outlets": dict(self.outlet_counts.most_common(_MAX_COUNTER_KEYS)),
        }
        return zstd.compress(json.dumps(stored, ensure_ascii=False).encode(errors="replace"))

    def get_age_key(self) -> tuple[int, str, str]:
        """Return the key that sorts the oldest story first. When stories merge, the oldest one's id survives."""
        return self.created, self.first_date or "", self.cluster_id


def merge_stories(stories: Sequence[OpenStory]) -> OpenStory:
    """Return one story with the articles of all `stories`, in that order, under the id of the first."""
    return OpenStory(
        stories[0].cluster_id,
        stories[0].created,
        max(story.last_day for story in stories),
        [article for story in stories for article in story.articles],
        sum(story.article_count for story in stories),
        min((story.first_date for story in stories if story.first_date), default=None),
        sum((story.date_counts for story in stories), Counter()),
        sum((story.outlet_counts for story in stories), Counter()),
    )
