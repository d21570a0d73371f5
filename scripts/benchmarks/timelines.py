"""Benchmarks of timelines: one subject on one core, and one query over a loose archive."""

import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nutgraf
from benchmarks import inputs
from benchmarks.jobs import ROOT
from benchmarks.processes import run_command
from nutgraf.cli import terminal

_ARTICLE_COUNT = 1000
_REPEAT_COUNT = 3
_QUERIES = ("Michael Flynn", "Trump")  # a typical subject, and one that exceeds the limit on retrieved articles


def benchmark_timelines(corpora: Path) -> None:
    """Print the time of `nutgraf.timeline` on 1,000 articles of allsides in `corpora`, and of the job on all of it."""
    articles = [row for row in inputs.read_table(corpora, "allsides") if "Mueller" in row["text"]][:_ARTICLE_COUNT]
    times = []
    for _ in range(_REPEAT_COUNT + 1):
        start_time = time.process_time()
        nutgraf.timeline(articles, query="Mueller")
        times.append(time.process_time() - start_time)
    rows = [["nutgraf.timeline, warm", f"{len(articles):,}", f"{len(articles):,}", f"{median(times[1:]):.2f}"]]
    for query in _QUERIES:
        with TemporaryDirectory() as directory:
            paths = corpora / "allsides" / "documents.jsonl", Path(directory, "out")
            result = run_command(
                ROOT / "spark-submit.sh", "timeline", *paths, "--query", query, "--column", "cluster_id="
            )
            counts = json.loads((paths[1] / "run.json").read_bytes())["counts"]
        retrieved_count = counts["used"] + counts["duplicate"] - counts["unmatched"]
        rows.append(
            [f"timeline --query {query!r}", f"{counts['records']:,}", f"{retrieved_count:,}", f"{result.seconds:.1f}"]
        )
    terminal.print_table(["command", "articles", "retrieved", "seconds"], rows)
