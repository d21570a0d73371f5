"""The executor functions that score a cluster's summaries with ROUGE and build its report entry."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nutgraf.errors import InputError
from nutgraf.evaluation import References
from nutgraf.evaluation.comparison import RANKING_METRIC
from nutgraf.report.excerpts import build_story_entry, build_story_header
from nutgraf.report.ranking import get_rank_key
from nutgraf.schema.dates import parse_date
from nutgraf.schema.records import Sentence, Summary

NO_REFERENCES = "with a summary but no references"
NO_SUMMARY = "with references but no summary"
UNREADABLE = "too long to score, or in an unknown language"


def score_cluster(
    texts: Mapping[str, str], references: Sequence[str], word_limit: int, language: str | None
) -> dict[str, Any]:
    """Return the `tables.CLUSTER_SCORES` columns for the summary `texts`, keyed by method, against `references`.

    Only the first `word_limit` words count, or all if it is 0. An empty text scores 0, because omitting it would reward
    a method for failing on hard clusters. With no `texts`, no `references` or text that ROUGE cannot tokenize, `scores`
    is empty and `unscored` has the reason.
    """
    if not references or not texts:
        return {"unscored": NO_SUMMARY if references else NO_REFERENCES, "rules": None, "scores": []}
    try:
        # With no language, English rules apply unless the script shows that they would discard the text.
        scorer = References(references, word_limit, None if language == "en" else language)
        scores = [
            {"method": method, "metric": metric, **score._asdict()}
            for method, text in texts.items()
            for metric, score in scorer.score(text).items()
        ]
    except InputError:
        return {"unscored": UNREADABLE, "rules": None, "scores": []}
    return {"unscored": None, "rules": scorer.tokenizer.name, "scores": scores}


def build_report_entry(
    cluster_id: str,
    summaries: Sequence[Summary],
    articles: Sequence[Any],
    references: Sequence[str],
    word_limit: int,
    query: str | None = None,
    header: Mapping[str, Any] | None = None,
    update: Summary | None = None,
) -> dict[str, Any]:
    """Return the `tables.REPORT_ENTRY` columns of one cluster: its scores, and its story as JSON for the report.

    `summaries` has one element per method. Each of `articles` has the fields of an `Article`. The first `word_limit`
    words of a summary are scored against `references`. `header` defaults to the result of `build_story_header`.
    `update` is the summary of what is new in the story. With no `summaries`, the `rank`, `header` and `story` columns
    are None.
    """
    references = sorted(text for text in references if text.strip())
    successful = [summary for summary in summaries if summary.status != "failed"]
    language = min((summary.language for summary in successful if summary.language), default=None)
    entry = score_cluster({summary.method: summary.text for summary in successful}, references, word_limit, language)
    if not summaries:
        return entry | {"cluster_id": cluster_id, "rank": None, "header": None, "story_bytes": 0, "story": None}
    f1_by_method = {row["method"]: round(row["f1"], 4) for row in entry["scores"] if row["metric"] == RANKING_METRIC}
    header = header or build_story_header(cluster_id, summaries, articles)
    story = _encode_json(build_story_entry(header, summaries, articles, references, f1_by_method, query, update))
    return build_header_entry(header) | entry | {"story_bytes": len(story.encode()), "story": story}


def build_header_entry(header: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `tables.REPORT_ENTRY` columns of a cluster that the report lists by its `header` alone."""
    rank, cluster_id = get_rank_key(header)
    columns = {"cluster_id": cluster_id, "rank": list(rank), "header": _encode_json(header)}
    return columns | {"story_bytes": 0, "story": None, "unscored": None, "rules": None, "scores": []}


def _encode_json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


def evaluate_cluster(
    word_limit: int, language: str | None, cluster_id: str, rows: list[Any]
) -> Iterator[dict[str, Any]]:
    """Yield the report entry for one cluster's `rows`: finished summaries, and references, which have no `system`.

    `language` overrides the rows' own. Raises InputError if a system has two different summaries of the cluster.
    """
    by_system: dict[str, Summary] = {}
    for row in rows:
        if row.system is not None:
            summary = _convert_row_to_summary(row, language)
            if by_system.setdefault(row.system, summary).text != summary.text:
                raise InputError(f"{row.system!r} has two different summaries of cluster {cluster_id!r}; keep one")
    references = [row.text for row in rows if row.system is None]
    yield build_report_entry(cluster_id, [by_system[name] for name in sorted(by_system)], [], references, word_limit)


def _convert_row_to_summary(row: Any, language: str | None) -> Summary:
    """Return the Summary for a `row` of a summaries table. Only nutgraf's tables have more than `system` and `text`."""
    article_count = row.articles or ""
    return Summary(
        method=row.system,
        status="failed" if row.text is None else "ok" if row.text.strip() else "empty",
        sentences=tuple(Sentence("", 0, 0, line) for line in (row.text or "").split("\n")),
        headline=row.headline,
        articles=int(article_count) if article_count.isdecimal() and len(article_count) < 10 else 0,
        first_date=parse_date(row.first_date),
        last_date=parse_date(row.last_date),
        language=language or row.language,
    )
