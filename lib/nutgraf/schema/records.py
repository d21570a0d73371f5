"""The pipeline's input and output record types, and the input size limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import md5
from typing import Literal, NamedTuple

from nutgraf.schema.notebook import render_summary

MAX_ARTICLE_BYTES = 16_000_000
MAX_CLUSTER_BYTES = 200_000_000
MAX_CLUSTER_ARTICLES = 20_000
GENERATED_ID_LENGTH = 16
URL_HOST = r"(?i)^(?:https?:)?//(?:[^/@?#]*@)?(?:www\.)?([^/:?#\s]+)"  # Spark applies this pattern as well

TRIMMED_CHARACTERS = " \t\r\n\u00a0\u3000\ufeff"  # removed around an input value other than the text

RecordStatus = Literal["used", "duplicate", "conflict"]


class Article(NamedTuple):
    """One input article."""

    doc_id: str
    text: str
    title: str | None = None
    date: str | None = None  # YYYY-MM-DD
    language: str | None = None
    url: str | None = None
    outlet: str | None = None


class Sentence(NamedTuple):
    """A summary sentence. `text` is the output; `article.text[start:end]` is its source, before any trimming."""

    doc_id: str
    start: int
    end: int
    text: str
    date: str | None = None  # this and the following are its article's
    outlet: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Summary:
    """One method's summary of one cluster. `words` and `articles` are counts."""

    method: str
    status: Literal["ok", "empty", "failed"]
    message: str | None = None
    sentences: tuple[Sentence, ...] = ()
    words: int = 0
    headline: str | None = None
    articles: int = 0
    first_date: str | None = None
    last_date: str | None = None
    objective: float | None = None
    optimal: bool | None = None
    language: str | None = None
    outlets: tuple[str, ...] = ()  # distinct, the one with the most articles first
    keywords: tuple[str, ...] = ()
    relevance: float | None = None  # to the query

    @property
    def text(self) -> str:
        """Return the summary with one sentence per line."""
        return "\n".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return render_summary(self)


def generate_doc_id(text: str) -> str:
    """Return the default `doc_id` for the article `text`: a prefix of its MD5, which Spark SQL can also compute."""
    return md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:GENERATED_ID_LENGTH]


def infer_outlet(url: str | None) -> str | None:
    """Return the lower-case host of `url` without "www.", or None if `url` has no host."""
    match = re.match(URL_HOST, url or "")
    return match[1].lower() if match else None


def get_sort_key(article: Article) -> tuple[str, ...]:
    """Return the key that sorts `article` by date, undated first. The order is total, so row order has no effect."""
    details = article.title, article.language, article.url, article.outlet
    return article.date or "", article.doc_id, article.text, *(detail or "" for detail in details)


def classify_duplicates(articles: Sequence[Article]) -> list[RecordStatus]:
    """Return the status of each of one cluster's `articles`, in the same order.

    The first by `get_sort_key` is "used". A later one with the same text is a "duplicate". One with the same `doc_id`
    and a different text is a "conflict", because a sentence could not be traced to it.
    """
    statuses: list[RecordStatus] = ["used"] * len(articles)
    seen_texts: set[str] = set()
    seen_ids: set[str] = set()
    for index in sorted(range(len(articles)), key=lambda i: get_sort_key(articles[i])):
        article = articles[index]
        if article.text in seen_texts:
            statuses[index] = "duplicate"
        elif article.doc_id in seen_ids:
            statuses[index] = "conflict"
        else:
            seen_texts.add(article.text)
            seen_ids.add(article.doc_id)
    return statuses


def deduplicate_articles(articles: Sequence[Article]) -> list[Article]:
    """Return one cluster's `articles` without duplicates and conflicts, sorted by `get_sort_key`."""
    return sorted(
        (article for article, status in zip(articles, classify_duplicates(articles), strict=True) if status == "used"),
        key=get_sort_key,
    )
