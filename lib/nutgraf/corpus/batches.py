"""Batching of articles by language: one tokenizer call for a batch costs far less than one per article."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from nutgraf.schema.records import Article
from nutgraf.text import languages
from nutgraf.text.languages import Language

BATCH_CHARACTERS = 4_000_000
_CHARACTERS_PER_ARTICLE = 200  # the overhead of an article, in addition to its text


@dataclass
class Batch:
    """Complete clusters in one language. `ids` has the cluster id of each of `articles`."""

    language: Language
    ids: list[Any] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)
    character_count: int = 0


class Batcher:
    """Accumulates clusters into batches by language. Without `language`, each cluster's language is identified."""

    def __init__(self, language: str | None = None) -> None:
        self._language = language
        self._pending_batches: dict[str, Batch] = {}

    def add(self, cluster_id: Any, articles: Sequence[Article]) -> list[Batch]:
        """Add the `articles` of `cluster_id`, and return a list of the batch that they fill, or an empty list."""
        if not articles:
            return []
        language_code = self._language or languages.identify_language(articles)
        batch = self._pending_batches.get(language_code) or self._pending_batches.setdefault(
            language_code, Batch(languages.load_language(language_code))
        )
        batch.ids += [cluster_id] * len(articles)
        batch.articles += articles
        batch.character_count += sum(len(article.text) + _CHARACTERS_PER_ARTICLE for article in articles)
        return [self._pending_batches.pop(language_code)] if batch.character_count >= BATCH_CHARACTERS else []

    def flush(self) -> list[Batch]:
        """Return the partially filled batches, without clearing them. Call it once, after the last `add`."""
        return list(self._pending_batches.values())


def batch_by_language(articles: Iterable[tuple[Any, Article]], language: str | None = None) -> Iterator[Batch]:
    """Yield single-language batches from `articles`, (id, article) pairs that are each treated as a cluster.

    Without `language`, each article's language is identified.
    """
    batcher = Batcher(language)
    for article_id, article in articles:
        yield from batcher.add(article_id, [article])
    yield from batcher.flush()
