"""Benchmarks of `search` and of the pandas API."""

import json
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks import inputs
from benchmarks.jobs import NUTGRAF
from benchmarks.processes import run_command
from nutgraf.cli import terminal
from nutgraf.retrieval.index import open_index
from nutgraf.retrieval.ranking import rank_stories
from nutgraf.settings.search import SearchSettings

_QUERIES = ("What happened to Derek Chauvin?", "health care bill vote", "North Korea missile", "tariffs", "Trump")
_FRAME_SIZE = 1000  # articles
_PANDAS_SCRIPT = """
import sys, time, nutgraf, pandas
frame = pandas.read_json(sys.argv[1], lines=True, dtype=False)
for _ in range(2):
    start_time = time.perf_counter()
    summaries = nutgraf.summarize_stories(frame)
    print(time.perf_counter() - start_time)
summaries.to_pickle(sys.argv[2])
"""


def score_search(corpora: Path) -> None:
    """Print how often a title of allsides_stories, withheld from the archive, finds its story first or in the top 5."""
    rows = list(inputs.read_table(corpora, "allsides_stories"))
    ranks_by_id: list[tuple[str, int | None]] = []
    with TemporaryDirectory() as directory:
        story_index = open_index([_summarize_rows(Path(directory), rows, "title")])
        for row in rows:
            if row.get("title"):
                results = rank_stories(story_index, SearchSettings(query=row["title"], top=5)).rows
                ranks = {result["cluster_id"]: rank for rank, result in enumerate(results, 1)}
                ranks_by_id.append((row["cluster_id"], ranks.get(row["cluster_id"])))
    table = []
    for name, prefix in {"all": "", "train and val": ("train", "val"), "test": "test"}.items():
        part = pd.Series([rank for cluster_id, rank in ranks_by_id if cluster_id.startswith(prefix)], dtype=float)  # type: ignore[arg-type]
        table.append([name, len(part), f"{(part == 1).mean():.1%}", f"{part.notna().mean():.1%}"])
    terminal.print_table(["titles", "queries", "first", "in the first five"], table)


def benchmark_search(corpora: Path) -> None:
    """Print the wall time of `nutgraf search` over the stories of allsides, with and without the indexing."""
    with TemporaryDirectory() as directory:
        output = _summarize_rows(Path(directory), inputs.read_table(corpora, "allsides"), "cluster_id")
        story_count = json.loads((output / "run.json").read_bytes())["counts"]["clusters"]
        first, *later = (run_command(NUTGRAF, "search", output, "--query", q).seconds for q in ("dam", *_QUERIES))
    print(f"{story_count:,} stories; the first search, with indexing: {first:.1f} s")
    print(f"later searches: median {median(later):.2f} s, maximum {max(later):.2f} s")


def benchmark_pandas(corpora: Path) -> None:
    """Print the wall time of `summarize_stories` on loose articles, and check that the Spark job gives its table."""
    with TemporaryDirectory() as directory:
        rows = islice(inputs.read_table(corpora, "allsides"), _FRAME_SIZE)
        expected = pd.read_parquet(_summarize_rows(Path(directory), rows, "cluster_id") / "summaries")
        input_path, result_path = Path(directory, "articles.jsonl"), Path(directory, "summaries.pickle")
        first, second = map(
            float, run_command(sys.executable, "-c", _PANDAS_SCRIPT, input_path, result_path).stdout.split()
        )
        pd.testing.assert_frame_equal(pd.read_pickle(result_path), expected, check_exact=True)
    print(f"{_FRAME_SIZE:,} articles, {len(expected):,} stories, equal to the Spark job's table")
    print(f"first call in a process {first:.1f} s, second call {second:.1f} s")


def _summarize_rows(directory: Path, rows: Iterable[Mapping[str, Any]], omitted_column: str) -> Path:
    """Write `rows` without `omitted_column` to articles.jsonl in `directory`, and return the output of `summarize`."""
    with (directory / "articles.jsonl").open("w", encoding="utf-8") as file:
        for row in rows:
            print(json.dumps({name: value for name, value in row.items() if name != omitted_column}), file=file)
    run_command(NUTGRAF, "summarize", directory / "articles.jsonl", directory / "out")
    return directory / "out"
