"""One cluster's entry in the report: its summaries, and the source passage of each of their sentences."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from nutgraf.schema.records import Sentence, Summary

CONTEXT_LENGTH = 260  # characters on each side of a source sentence
MAX_SENTENCES = 60
MAX_REFERENCES = 4
_MAX_TEXT_LENGTH = 3000
_MAX_LABEL_LENGTH = 300
_MAX_HEADER_URL_LENGTH = 400
_PARAGRAPH_BREAK = re.compile(r"\r?\n\s*\n")


def build_story_header(cluster_id: str, summaries: Sequence[Summary], articles: Sequence[Any]) -> dict[str, Any]:
    """Return what the report needs to rank, find and list the cluster `cluster_id` without its summaries.

    `summaries` has one element per method. Each of `articles` has the fields of an `Article`. In the result, `days`
    counts the articles by date, and `url` is that of the article that the first sentence cites.
    """
    representative = _select_representative(summaries)
    url = representative.sentences[0].url if representative.sentences else None
    return {
        "cluster_id": cluster_id,
        "headline": _truncate_text(representative.headline, _MAX_LABEL_LENGTH),
        "articles": representative.articles,
        "first_date": representative.first_date,
        "last_date": representative.last_date,
        "outlets": [_truncate_text(outlet, _MAX_LABEL_LENGTH) for outlet in representative.outlets],
        "days": dict(sorted(Counter(article.date for article in articles if article.date).items())),
        "url": url if len(url or "") <= _MAX_HEADER_URL_LENGTH else None,
        "relevance": representative.relevance,
    }


def build_story_entry(
    header: Mapping[str, Any],
    summaries: Sequence[Summary],
    articles: Sequence[Any],
    references: Sequence[str],
    f1_by_method: Mapping[str, float],
    query: str | None,
    update: Summary | None = None,
) -> dict[str, Any]:
    """Return the JSON-serializable digest entry of the cluster of `header`, with its text truncated to a bounded size.

    `summaries` and `articles` are as for `build_story_header`. `f1_by_method` holds the ROUGE-2 F1 of the methods that
    were scored against `references`. `update` is the summary of what is new in the story, if the job wrote one.
    """
    articles_by_id = {article.doc_id: article for article in articles}
    shown_summaries = [*summaries, update] if update else summaries
    cited_ids = {sentence.doc_id for summary in shown_summaries for sentence in summary.sentences[:MAX_SENTENCES]}
    source_indices = {doc_id: index for index, doc_id in enumerate(sorted(cited_ids & articles_by_id.keys()))}
    return {
        **header,
        "language": _select_representative(summaries).language,
        "query": _truncate_text(query),
        "sources": [_build_source_entry(articles_by_id[doc_id]) for doc_id in source_indices],
        "summaries": [
            _build_summary_entry(summary, articles_by_id, source_indices) | {"f1": f1_by_method.get(summary.method)}
            for summary in summaries
        ],
        "references": [_truncate_text(reference) for reference in references[:MAX_REFERENCES]],
        "reference_count": len(references),
        **({"update": _build_summary_entry(update, articles_by_id, source_indices)} if update else {}),
    }


def _select_representative(summaries: Sequence[Summary]) -> Summary:
    """Return the first of `summaries` that did not fail, or else the first."""
    return max(summaries, key=lambda summary: summary.status != "failed")


def _build_source_entry(article: Any) -> dict[str, str | None]:
    """Return the metadata of `article`. An overlong URL is omitted, not truncated."""
    return {
        "doc_id": _truncate_text(article.doc_id, _MAX_LABEL_LENGTH),
        "title": _truncate_text(article.title, _MAX_LABEL_LENGTH),
        "date": article.date,
        "outlet": _truncate_text(article.outlet, _MAX_LABEL_LENGTH),
        "url": article.url if len(article.url or "") <= _MAX_TEXT_LENGTH else None,
    }


def _build_summary_entry(
    summary: Summary, articles: Mapping[str, Any], source_indices: Mapping[str, int]
) -> dict[str, Any]:
    """Return the digest entry of `summary`. `articles` and `source_indices` are keyed by doc_id."""

    def build_sentence_entry(sentence: Sentence) -> dict[str, Any]:
        """Return the text of `sentence` and, if its article is known, its source index and passage."""
        text = {"text": _truncate_text(sentence.text)}
        if sentence.doc_id not in source_indices:
            return text
        return (
            text
            | {"source": source_indices[sentence.doc_id]}
            | _extract_passage(articles[sentence.doc_id].text, sentence)
        )

    return {
        "method": _truncate_text(summary.method, _MAX_LABEL_LENGTH),
        "status": summary.status,
        "message": _truncate_text(summary.message, _MAX_LABEL_LENGTH),
        "words": summary.words,
        "sentences": [build_sentence_entry(sentence) for sentence in summary.sentences[:MAX_SENTENCES]],
        "more": max(0, len(summary.sentences) - MAX_SENTENCES),
    }


def _extract_passage(text: str, sentence: Sentence) -> dict[str, str | None]:
    """Return the span of `sentence` in the article `text` as `original`, with its context `before` and `after`.

    The context is truncated at whitespace if there is any within 30 characters of its limit.
    """
    before = text[max(0, sentence.start - CONTEXT_LENGTH) : sentence.start]
    after = text[sentence.end : sentence.end + CONTEXT_LENGTH]
    if sentence.start > CONTEXT_LENGTH:
        before = "…" + re.sub(r"^\S{0,30}\s+", " ", before)
    if sentence.end + CONTEXT_LENGTH < len(text):
        after = re.sub(r"\s\S{0,30}\Z", " ", after) + "…"
    return {
        "before": _unwrap_lines(before),
        "original": _truncate_text(" ".join(text[sentence.start : sentence.end].split())),
        "after": _unwrap_lines(after),
    }


def _unwrap_lines(text: str) -> str:
    """Return `text` with one line break between paragraphs and all other whitespace collapsed to single spaces."""
    return "\n".join(re.sub(r"\s+", " ", paragraph) for paragraph in _PARAGRAPH_BREAK.split(text))


def _truncate_text(text: str | None, max_length: int = _MAX_TEXT_LENGTH) -> str | None:
    """Return `text`, cut to `max_length` characters plus an ellipsis if it is longer. None is returned unchanged."""
    return text if text is None or len(text) <= max_length else text[:max_length] + "…"
