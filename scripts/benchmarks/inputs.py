"""The clusters and archives that are timed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

from nutgraf.schema.records import Article

Rows = list[dict[str, Any]]
LARGE_CLUSTER_SIZE = 3000  # articles


def read_table(corpora: Path, corpus_name: str, table_name: str = "documents") -> Iterator[dict[str, Any]]:
    """Yield the rows of `corpora`/`corpus_name`/`table_name`.jsonl."""
    with (corpora / corpus_name / f"{table_name}.jsonl").open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def read_clusters(corpora: Path, corpus_name: str, prefix: str | tuple[str, ...] = "") -> list[Rows]:
    """Return the document rows of each cluster of `corpus_name` whose id starts with `prefix`, sorted by cluster id."""
    rows_by_cluster = defaultdict(list)
    for row in read_table(corpora, corpus_name):
        if row["cluster_id"].startswith(prefix):
            rows_by_cluster[row["cluster_id"]].append(row)
    return [rows_by_cluster[cluster_id] for cluster_id in sorted(rows_by_cluster)]


def convert_to_articles(rows: Rows) -> list[Article]:
    """Return one Article for each of the document `rows`."""
    return [Article(row["doc_id"], row["text"], row.get("title"), row.get("date")) for row in rows]


def read_warm_up_clusters(corpora: Path) -> list[Rows]:
    """Return clusters that are not timed, to fill a process's token cache as a worker's first second does."""
    return (
        read_clusters(corpora, "allsides_stories", "train")[:200]
        + read_clusters(corpora, "tac2009")
        + read_clusters(corpora, "tac2010")
    )


def read_timed_clusters(corpora: Path) -> dict[str, tuple[list[Rows], int]]:
    """Return (clusters, word budget) for each timed cluster size, keyed by its label."""
    large_cluster = [
        row | {"cluster_id": "large"} for row in islice(read_table(corpora, "allsides"), LARGE_CLUSTER_SIZE)
    ]
    return {
        "10 articles": (read_clusters(corpora, "duc2004"), 100),
        "2-3 articles": (read_clusters(corpora, "allsides_stories", ("val", "test")), 100),
        "25 articles": (read_clusters(corpora, "duc2006"), 250),
        f"{LARGE_CLUSTER_SIZE} articles": ([large_cluster], 100),
    }


def write_archive(path: Path, stories: list[Rows], article_count: int) -> Path:
    """Write `article_count` articles to `path` as JSON Lines, cycling over `stories` with new ids. Return `path`."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(islice(_cycle_json_lines(stories), article_count))
    return path


def write_unclustered_archive(path: Path, corpora: Path, copy_count: int) -> Path:
    """Write `copy_count` copies of allsides without cluster ids to `path` as JSON Lines, and return `path`.

    Each copy is dated 3,000 days after the previous one, and its texts differ by one word.
    """
    with path.open("w", encoding="utf-8") as file:
        for copy_index, row in (
            (copy_index, row) for copy_index in range(copy_count) for row in read_table(corpora, "allsides")
        ):
            shifted_date = row.get("date") and str(date.fromisoformat(row["date"]) + timedelta(days=3000 * copy_index))
            overrides = {
                "doc_id": f"{row['doc_id']}-{copy_index}",
                "text": f"{row['text']} Edition {copy_index}.",
                "date": shifted_date,
            }
            print(json.dumps({"title": row.get("title")} | overrides), file=file)
    return path


def _cycle_json_lines(stories: Iterable[Rows]) -> Iterator[str]:
    """Yield one JSON line per article, cycling over `stories` indefinitely with a new cluster_id for each story."""
    encoded = [[json.dumps({k: v for k, v in row.items() if k != "cluster_id"}) for row in rows] for rows in stories]
    for cluster_id, lines in zip(count(), cycle(encoded)):
        for line in lines:
            yield f'{{"cluster_id": "{cluster_id}", {line[1:]}\n'
