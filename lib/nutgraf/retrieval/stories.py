"""The stories of several finished runs, each once, in its latest version."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nutgraf import outputs
from nutgraf.errors import InputError
from nutgraf.outputs import OutputPath
from nutgraf.retrieval.terms import extract_terms
from nutgraf.schema import tables
from nutgraf.schema.dates import parse_date

_VERSION_COLUMNS = (
    "cluster_id string, method string, status string, headline string, summary string, language string, "
    "first_date string, last_date string, articles int, merged_ids array<string>"
)
_SOURCE_COLUMNS = "cluster_id string, doc_id string, title string, date string, duplicate boolean"
_GENERATED_ID = re.compile("story-[0-9a-f]{16}")
_MIN_TERM_OVERLAP = 0.2  # between two versions of one story, as a fraction of the terms of the shorter

type _ArticleKey = tuple[str | None, ...]


@dataclass(eq=False)
class _StoryVersion:
    """One run's summary of one cluster."""

    run_index: int
    row: Mapping[str, Any]  # has _VERSION_COLUMNS
    has_stable_id: bool  # its `cluster_id` names the same story in every run
    titles: list[str] = field(default_factory=list)  # its own, then those of the versions that it replaces
    article_keys: list[_ArticleKey] = field(default_factory=list)

    def extract_terms(self) -> set[str]:
        """Return the terms of the headline and the summary."""
        return set(extract_terms(f"{self.row['headline'] or ''}\n{self.row['summary']}", self.row["language"]))


def iterate_latest_stories(output_directories: Sequence[OutputPath]) -> Iterator[tuple[int, dict[str, Any], list[str]]]:
    """Yield the run index, the `summaries` row and the article titles of each story, from the last run to the first.

    `output_directories` are in the order in which their runs started. A run with several methods gives the first that
    has a summary. Raises InputError if a directory has no readable `summaries` and `sources`.
    """
    versions = [version for item in enumerate(output_directories) for version in _read_versions(*item)]
    titles_by_key = {
        (version.run_index, version.row["cluster_id"], version.row["method"]): version.titles
        for version in _select_latest_versions(versions)
    }
    del versions
    for run_index, directory in reversed(list(enumerate(output_directories))):
        is_update = outputs.read_run(directory).get("job") == "update"
        for row in outputs.iterate_table_rows(directory, "summaries", get_result_columns(is_update)):
            if (titles := titles_by_key.get((run_index, row["cluster_id"], row["method"]))) is not None:
                yield run_index, row, titles


def get_result_columns(has_updates: bool) -> str:
    """Return the DDL of the `summaries` table, with the columns that `update` adds if `has_updates`."""
    return f"cluster_id string, {tables.UPDATE_SUMMARY if has_updates else tables.SUMMARY}"


def _read_versions(run_index: int, directory: OutputPath) -> list[_StoryVersion]:
    """Return one version for each cluster that has a summary in `directory`, the output of the run `run_index`."""
    run = outputs.read_run(directory)
    method_ranks = {name: rank for rank, name in enumerate(run.get("settings", {}).get("methods", ()))}
    rows = [
        row
        for row in outputs.iterate_table_rows(directory, "summaries", _VERSION_COLUMNS)
        if _has_summary(row, directory)
    ]
    versions: dict[str, _StoryVersion] = {}
    for row in sorted(rows, key=lambda row: method_ranks.get(row["method"], 0)):
        has_stable_id = run.get("job") == "update" or bool(_GENERATED_ID.fullmatch(row["cluster_id"]))
        versions.setdefault(row["cluster_id"], _StoryVersion(run_index, row, has_stable_id))
    for source in outputs.iterate_table_rows(directory, "sources", _SOURCE_COLUMNS):
        if version := versions.get(source["cluster_id"]):
            version.titles += filter(None, [source["title"]])
            if not source["duplicate"] and _GENERATED_ID.fullmatch(source["cluster_id"]):
                version.article_keys.append((source["doc_id"], source["title"], source["date"]))
    return list(versions.values())


def _has_summary(row: Mapping[str, Any], directory: OutputPath) -> bool:
    """Return whether the `summaries` `row` has the status "ok".

    Raises InputError if its table in `directory` has been edited, as when a spreadsheet rewrites the dates of a CSV.
    """
    is_ok = row["status"] == "ok"
    required_names = ("cluster_id", "summary", "language", "articles") if is_ok else ("status",)
    invalid_names = [name for name in required_names if row[name] is None]
    is_dated = row["first_date"] or row["last_date"]
    invalid_names += [n for n in ("first_date", "last_date") if is_dated and (parse_date(row[n]) or "") != row[n]]
    for name in invalid_names:
        raise InputError(f"the summaries in {directory} have been changed: {name} is {row[name]!r}; run the job again")
    return is_ok


def _select_latest_versions(versions: Sequence[_StoryVersion]) -> set[_StoryVersion]:
    """Return the `versions` that no later one replaces, each with the titles of those that it replaces.

    The last article's date decides which is later, so that running an old day again does not revert a story.
    """
    latest: set[_StoryVersion] = set()
    versions_by_id: defaultdict[str, list[_StoryVersion]] = defaultdict(list)
    versions_by_article: dict[_ArticleKey, _StoryVersion] = {}
    for version in sorted(versions, key=lambda version: (version.row["last_date"] or "", version.run_index)):
        row = version.row
        replaced = [other for other in versions_by_id[row["cluster_id"]] if _is_same_story(version, other)]
        replaced += [other for merged_id in row["merged_ids"] or () for other in versions_by_id[merged_id]]
        # `summarize` on overlapping loose archives can give one story two ids.
        shared_counts = Counter(versions_by_article[key] for key in version.article_keys if key in versions_by_article)
        replaced += [
            other
            for other, count in shared_counts.items()
            if other.run_index != version.run_index and 2 * count > other.row["articles"]
        ]
        for other in replaced:
            if other in latest:
                latest.remove(other)
                versions_by_id[other.row["cluster_id"]].remove(other)
                version.titles += other.titles
        latest.add(version)
        versions_by_id[row["cluster_id"]].append(version)
        versions_by_article |= dict.fromkeys(version.article_keys, version)
    return latest


def _is_same_story(first: _StoryVersion, second: _StoryVersion) -> bool:
    """Return whether two versions with one `cluster_id` are one story: two inputs may reuse ids such as 1 and 2.

    They are if both have stable ids, or if at least _MIN_TERM_OVERLAP of the smaller one's terms are common.
    """
    if first.has_stable_id and second.has_stable_id:
        return True
    first_terms, second_terms = first.extract_terms(), second.extract_terms()
    return len(first_terms & second_terms) >= _MIN_TERM_OVERLAP * min(len(first_terms), len(second_terms))
