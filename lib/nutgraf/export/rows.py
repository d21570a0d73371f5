"""An edition as rows of cells, for the spreadsheet formats. A cell is a string, a number, a date or None."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from nutgraf.export.edition import CitedSentence, Edition

SENTENCE_COLUMNS = ("rank", "headline", "section", "sentence", "outlet", "date", "link", "doc_id", "cluster_id")
_TIMELINE_COLUMNS = ("rank", "headline", "date", "articles", "summary", "outlets", "links", "cluster_id")
_UPDATE_COLUMNS = ("change", "new_articles", "update_summary", "update_links")


def list_story_columns(edition: Edition) -> Sequence[str]:
    """Return the keys of `generate_story_rows` that apply to the job of `edition`, in order."""
    if edition.job == "timeline":
        return _TIMELINE_COLUMNS
    return (
        *("rank", "headline", "first_date", "last_date", "articles", "summary", "outlets", "links"),
        *(_UPDATE_COLUMNS if edition.job == "update" else ()),
        *(("relevance",) if any(story.relevance is not None for story in edition.stories) else ()),
        "cluster_id",
    )


def generate_story_rows(edition: Edition) -> Iterator[dict[str, Any]]:
    """Yield a row for each story of `edition`, or for each date of a timeline."""
    for rank, story in enumerate(edition.stories, 1):
        row = {"rank": rank, "headline": story.headline, "cluster_id": story.cluster_id}
        for entry in story.timeline:
            outlets = dict.fromkeys(sentence.outlet for sentence in entry.sentences if sentence.outlet)
            cells = {"date": _parse_date(entry.date), "articles": entry.article_count, "outlets": ", ".join(outlets)}
            yield row | cells | _build_text_cells(entry.sentences)
        if not story.timeline:
            yield {
                **row,
                "first_date": _parse_date(story.first_date),
                "last_date": _parse_date(story.last_date),
                "articles": story.article_count,
                "outlets": ", ".join(story.outlets),
                "relevance": story.relevance,
                "change": story.change,
                "new_articles": story.new_article_count,
                **_build_text_cells(story.sentences),
                **_build_text_cells(story.update_sentences, "update_"),
            }


def generate_sentence_rows(edition: Edition) -> Iterator[dict[str, Any]]:
    """Yield a row of SENTENCE_COLUMNS for each sentence of `edition`."""
    for rank, story in enumerate(edition.stories, 1):
        for title, sentences in story.list_sections():
            for text, doc_id, day, outlet, url in sentences:
                cells = rank, story.headline, title, text, outlet, _parse_date(day), url, doc_id, story.cluster_id
                yield dict(zip(SENTENCE_COLUMNS, cells, strict=True))


def _build_text_cells(sentences: Sequence[CitedSentence], prefix: str = "") -> dict[str, str]:
    """Return the cells `summary` and `links`, named with `prefix`. Each has one line for each of `sentences`."""
    return {
        f"{prefix}summary": "\n".join(sentence.text for sentence in sentences),
        f"{prefix}links": "\n".join(sentence.url or "" for sentence in sentences).rstrip(),
    }


def _parse_date(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
