"""The ranked stories of a finished run of `summarize`, `update` or `timeline`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any
from urllib.parse import quote

from nutgraf.export.edition import CitedSentence, Edition, Story, TimelineDate
from nutgraf.outputs import OutputPath, iterate_table_rows, read_run
from nutgraf.report.formatting import get_web_host
from nutgraf.report.ranking import get_rank_key
from nutgraf.schema.records import infer_outlet
from nutgraf.schema.tables import UPDATE_SUMMARY
from nutgraf.schema.timelines import ENTRY, WHOLE_INPUT_ID

_RANKING_COLUMNS = (
    "cluster_id string, method string, status string, articles int, last_date string, outlets array<string>, "
    "relevance double"
)
_TIMELINE_COLUMNS = f"cluster_id string, {ENTRY}"
_SOURCE_COLUMNS = "cluster_id string, doc_id string, date string, url string, outlet string, duplicate boolean"

type _Row = dict[str, Any]


def read_edition(output_directory: OutputPath, top: int | None = None) -> Edition:
    """Return the `top` stories, or all, of the run in `output_directory`, by relevance to any query, then importance.

    A story with no "ok" summary is omitted, and counted in `omitted_count`. Raises InputError if the directory holds no
    finished run with summaries or timelines.
    """
    run = read_run(output_directory)
    if run["job"] == "timeline":
        timelines = _read_timelines(output_directory)
        return Edition(run["job"], run["started"][:10], timelines[:top], len(timelines))
    # Format version 1 has dates and URLs in `sources` only.
    sources = _read_sources(output_directory) if run["format_version"] == 1 and "sources" in run["files"] else {}
    rows, cluster_count = _rank_summaries(output_directory, run["settings"].get("methods", ()), sources)
    selected = {(row["cluster_id"], row["method"]): row for row in rows[:top]}
    stories = {
        row["cluster_id"]: _build_story(row | selected[key], sources.get(row["cluster_id"], {}))
        for row in iterate_table_rows(output_directory, "summaries", f"cluster_id string, {UPDATE_SUMMARY}")
        if (key := (row["cluster_id"], row["method"])) in selected
    }
    ranked_stories = [stories[cluster_id] for cluster_id, _ in selected]
    return Edition(run["job"], run["started"][:10], ranked_stories, len(rows), cluster_count - len(rows))


def _rank_summaries(
    output_directory: OutputPath, methods: Sequence[str], sources: Mapping[str, Mapping[str, _Row]]
) -> tuple[list[_Row], int]:
    """Return the _RANKING_COLUMNS of each story that has a summary, in rank order, and the count of all stories.

    A story's row is that of the first of `methods` that succeeded. `sources` supplies the outlets that a row lacks.
    """
    rows = list(iterate_table_rows(output_directory, "summaries", _RANKING_COLUMNS))
    rows_by_cluster: dict[str, _Row] = {}
    for row in sorted(rows, key=lambda row: methods.index(row["method"])):
        if row["status"] == "ok":
            outlets = row["outlets"] or _list_outlets(sources.get(row["cluster_id"], {}))
            rows_by_cluster.setdefault(row["cluster_id"], row | {"outlets": outlets})
    return sorted(rows_by_cluster.values(), key=get_rank_key), len({row["cluster_id"] for row in rows})


def _build_story(row: _Row, sources: Mapping[str, _Row]) -> Story:
    """Return the story for a `row` of `summaries`. `sources`, keyed by doc_id, overrides the sentences' metadata."""
    return Story(
        cluster_id=row["cluster_id"],
        headline=row["headline"] or row["cluster_id"],
        first_date=row["first_date"],
        last_date=row["last_date"],
        article_count=row["articles"],
        outlets=row["outlets"],
        sentences=[_cite_sentence(sentence | sources.get(sentence["doc_id"], {})) for sentence in row["sentences"]],
        relevance=row["relevance"],
        change=row["change"],
        new_article_count=row["new_articles"],
        update_sentences=list(map(_cite_sentence, row["update_sentences"] or ())),
    )


def _read_timelines(output_directory: OutputPath) -> list[Story]:
    """Return one story for each timeline in `output_directory`, in order of importance."""
    entries_by_cluster = defaultdict(list)
    for row in iterate_table_rows(output_directory, "timelines", _TIMELINE_COLUMNS):
        sentences = list(map(_cite_sentence, row["sentences"]))
        entries_by_cluster[row["cluster_id"]].append(TimelineDate(row["date"], row["articles"], sentences))
    sources_by_cluster = _read_sources(output_directory)
    stories = []
    for cluster_id, entries in entries_by_cluster.items():
        entries.sort(key=attrgetter("date"))
        sources = sources_by_cluster.get(cluster_id, {})
        dates = entries[0].date, entries[-1].date
        headline = "All articles" if cluster_id == WHOLE_INPUT_ID else cluster_id
        stories.append(Story(cluster_id, headline, *dates, len(sources), _list_outlets(sources), timeline=entries))
    return sorted(stories, key=lambda story: get_rank_key(story._asdict() | {"articles": story.article_count}))


def _read_sources(output_directory: OutputPath) -> dict[str, dict[str, _Row]]:
    """Return the rows of `sources` in `output_directory` that are not duplicates, by cluster_id and then doc_id."""
    sources: defaultdict[str, dict[str, _Row]] = defaultdict(dict)
    for row in iterate_table_rows(output_directory, "sources", _SOURCE_COLUMNS):
        if not row["duplicate"]:
            sources[row["cluster_id"]][row["doc_id"]] = row | {"outlet": row["outlet"] or infer_outlet(row["url"])}
    return sources


def _list_outlets(sources: Mapping[str, _Row]) -> list[str]:
    """Return the distinct outlets of one cluster's `sources`, the one with the most articles first."""
    return [outlet for outlet, _ in Counter(row["outlet"] for row in sources.values()).most_common() if outlet]


def _cite_sentence(sentence: _Row) -> CitedSentence:
    """Return `sentence`, a `tables.SENTENCE`, on one line, and with a URL only if that is safe as a link."""
    url = quote(sentence["url"].strip(), "%/:?#@!$&*+,;=[]") if get_web_host(sentence["url"]) else None
    text = " ".join(sentence["text"].split())
    return CitedSentence(text, sentence["doc_id"], sentence["date"], sentence["outlet"], url)
