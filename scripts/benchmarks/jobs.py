"""Benchmarks of whole commands with default settings, against an empty Spark job and sumy in applyInPandas."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from math import inf
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import inputs, peer
from benchmarks.processes import ProcessResult, run_command
from benchmarks.timed_summarizer import TimedSummarizer
from nutgraf.cli import terminal
from nutgraf.numeric.machine import get_core_count

ROOT = Path(__file__).parents[2]
NUTGRAF = Path(sys.executable).with_name("nutgraf")
ARCHIVE_SIZE = 100_000  # articles
_PEER_ARCHIVE_SIZE = 1000
_RESUMED_FRACTION = 0.9
_SAVED_TASKS = "_nutgraf_unfinished/*/saved/*/*/part-*"
_REPEAT_COUNT, _LONG_REPEAT_COUNT = 5, 3
os.environ.setdefault("PYSPARK_PYTHON", sys.executable)


def _run_job(name: str, input_path: Path, *arguments: str | Path, checkout: Path = ROOT) -> ProcessResult:
    """Measure the job `name` of `checkout` on `input_path`, with extra `arguments` and a temporary output directory."""
    with TemporaryDirectory() as directory:
        return run_command(
            checkout / "spark-submit.sh", name, input_path, Path(directory, "out"), *arguments, sample_memory=True
        )


def benchmark_startup(corpora: Path) -> None:
    """Print the median wall time of small commands, relative to an empty Spark job. `corpora` is unused."""
    examples = ROOT / "examples"
    with TemporaryDirectory() as directory:
        files = [Path(directory, f"{index}.txt") for index in range(3)]
        for file, line in zip(files, (examples / "articles.jsonl").read_bytes().splitlines(), strict=False):
            file.write_text(json.loads(line)["text"], encoding="utf-8")
        commands = {
            "empty mapInPandas job": lambda: run_command(sys.executable, peer.__file__),
            "README example": lambda: _run_job(
                "summarize", examples / "articles.jsonl", "--references", examples / "references.jsonl"
            ),
            "brief, 3 articles": lambda: run_command(NUTGRAF, "brief", *files),
            "--help": lambda: run_command(NUTGRAF, "--help"),
        }
        rounds = [[command().seconds for command in commands.values()] for _ in range(_REPEAT_COUNT + 1)][1:]
    times = [median(column) for column in zip(*rounds, strict=True)]
    rows = [
        [name, f"{seconds:.2f}", f"{seconds / times[0]:.3f}"] for name, seconds in zip(commands, times, strict=True)
    ]
    terminal.print_table(["command", "seconds", "empty jobs"], rows, f"Median of {_REPEAT_COUNT}")


def benchmark_first_call(checkouts: Mapping[str, Path]) -> None:
    """Print the wall time of a first summary with an empty home directory, after set-up and from a packed environment.

    Each of `checkouts` is timed, but only this one is packed.
    """
    code = "import json, nutgraf, sys; assert nutgraf.summarize(map(json.loads, list(open(sys.argv[1]))[:3])).text"
    with TemporaryDirectory() as directory:
        run_command("tar", "-C", directory, "-xf", run_command(ROOT / "scripts/pack.sh").stdout.strip())
        interpreters = {label: path / ".venv/bin/python" for label, path in checkouts.items()}
        rows: list[list[str]] = []
        for label, python in (interpreters | {"nutgraf, packed": Path(directory, "bin/python")}).items():
            variables = [f"{name}={directory}/home-{len(rows)}" for name in ("HOME", "XDG_CACHE_HOME")]
            command = "env", *variables, str(python), "-c", code, str(ROOT / "examples/articles.jsonl")
            rows.append([label, *(f"{run_command(*command).seconds:.1f}" for _ in range(2))])
    terminal.print_table(["seconds", "first process", "second process"], rows)


def _load_stories(corpora: Path) -> dict[str, list[inputs.Rows]]:
    """Return the document rows of each cluster in `corpora`, keyed by a label for the cluster size."""
    newswire = [
        rows for name in ("duc2003", "duc2004", "tac2009", "tac2010") for rows in inputs.read_clusters(corpora, name)
    ]
    return {"2-3 articles": inputs.read_clusters(corpora, "allsides_stories"), "10 articles": newswire}


def _measure_throughput(checkout: Path, stories: list[inputs.Rows], process_count: int) -> float:
    """Return the total articles per second of `process_count` warm processes of `checkout` that summarize `stories`."""

    def measure_process(_: int) -> float:
        with TimedSummarizer("nutgraf", python=checkout / ".venv/bin/python") as process:
            for min_seconds in (4, 8):
                seconds, article_count = 0.0, 0
                while seconds < min_seconds:
                    seconds += process.time_clusters(stories)
                    article_count += sum(map(len, stories))
        return article_count / seconds

    with ThreadPoolExecutor(process_count) as pool:
        return sum(pool.map(measure_process, range(process_count)))


def benchmark_archives(corpora: Path, checkouts: Mapping[str, Path]) -> None:
    """Print the throughput of the jobs of `checkouts` on archives from `corpora`, against plain processes and sumy."""
    core_count, columns = get_core_count(), {}
    for size, stories in _load_stories(corpora).items():
        with TemporaryDirectory() as name:
            directory = Path(name)
            startup_archive, peer_archive, archive = (
                inputs.write_archive(directory / f"{count}.jsonl", stories, count)
                for count in (20, _PEER_ARCHIVE_SIZE, ARCHIVE_SIZE)
            )
            rounds = [
                {
                    label: (
                        _measure_throughput(checkout, stories, 1),
                        _measure_throughput(checkout, stories, core_count),
                        _run_job("summarize", startup_archive, checkout=checkout).seconds,
                        _run_job("summarize", archive, checkout=checkout).seconds,
                        _run_job("stats", archive, checkout=checkout).seconds,
                    )
                    for label, checkout in checkouts.items()
                }
                for _ in range(_LONG_REPEAT_COUNT)
            ]
            sumy_throughput = _PEER_ARCHIVE_SIZE / float(
                run_command(sys.executable, peer.__file__, peer_archive, directory / "sumy").stdout.split()[-1]
            )
        for label in checkouts:
            serial_throughput, parallel_throughput, startup_seconds, summarize_seconds, stats_seconds = map(
                median, zip(*(results[label] for results in rounds), strict=True)
            )
            job_throughput = ARCHIVE_SIZE / (summarize_seconds - startup_seconds)
            column = columns[f"{size}, {label}"] = {
                "one process, articles/s": f"{serial_throughput:.0f}",
                f"{core_count} plain processes, articles/s": f"{parallel_throughput:.0f}",
                "summarize, seconds": f"{summarize_seconds:.1f}",
                "summarize past start-up, articles/s": f"{job_throughput:.0f}",
                "  of cores x one process": f"{job_throughput / (core_count * serial_throughput):.0%}",
                "sumy in applyInPandas, articles/s": f"{sumy_throughput:.1f}",
                "  summarize against it": f"{job_throughput / sumy_throughput:.0f}x",
                "stats, seconds": f"{stats_seconds:.1f}",
                "  in summarize jobs": f"{stats_seconds / summarize_seconds:.2f}",
            }
    rows = [[label, *(values[label] for values in columns.values())] for label in column]
    terminal.print_table([f"{ARCHIVE_SIZE:,} articles, in clusters of", *columns], rows)


def _run_until_saved(checkout: Path, archive: Path, output_directory: Path, max_task_count: float) -> int:
    """Run `summarize` of `checkout` on `archive`, and return how many tasks it saved in `output_directory`.

    The job is killed as soon as that is `max_task_count`. Raises SystemExit if it fails.
    """
    command = checkout / "spark-submit.sh", "summarize", archive, output_directory
    task_count = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0) as process:
        while process.poll() is None and task_count < max_task_count:
            time.sleep(0.1)
            task_count = max(task_count, len(list(output_directory.glob(_SAVED_TASKS))))
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        elif process.returncode:
            raise SystemExit(f"summarize of {checkout} exited with code {process.returncode}")
    return task_count


def benchmark_resume(corpora: Path, checkouts: Mapping[str, Path]) -> None:
    """Print the wall time of resuming `summarize`, killed with 90% of its tasks saved, in each of `checkouts`."""
    rows = []
    for size, stories in _load_stories(corpora).items():
        for label, checkout in checkouts.items():
            with TemporaryDirectory() as directory:
                archive = inputs.write_archive(Path(directory, "a.jsonl"), stories, ARCHIVE_SIZE)
                start_time, output_directory = time.perf_counter(), Path(directory, "resumed")
                task_count = _run_until_saved(checkout, archive, Path(directory, "whole"), inf)
                whole_seconds = time.perf_counter() - start_time
                saved_count = _run_until_saved(
                    checkout, archive, output_directory, round(_RESUMED_FRACTION * task_count)
                )
                seconds = run_command(checkout / "spark-submit.sh", "summarize", archive, output_directory).seconds
            figures = f"{whole_seconds:.1f}", f"{seconds:.1f}", f"{seconds / whole_seconds:.0%}"
            rows.append([f"{size}, {label}", f"{saved_count} of {task_count}", *figures])
    terminal.print_table(["clusters of", "tasks saved", "whole run, s", "resumed, s", "share"], rows)


def _print_results(results: dict[str, ProcessResult]) -> None:
    """Print the wall time and peak memory of `results`, which are keyed by row label."""
    rows = [[name, f"{result.seconds:.1f}", *result.peak_megabytes.values()] for name, result in results.items()]
    terminal.print_table(["run", "seconds", "driver MB", "JVM MB", "worker MB"], rows)


def benchmark_scaling(corpora: Path, max_article_count: int) -> None:
    """Print the time and memory of `summarize` on `max_article_count` articles from `corpora`, and on a tenth."""
    stories, results = _load_stories(corpora)["10 articles"], {}
    for size in (max_article_count // 10, max_article_count):
        with TemporaryDirectory() as directory:
            results[f"{size:,} articles"] = _run_job(
                "summarize", inputs.write_archive(Path(directory, "a.jsonl"), stories, size)
            )
    _print_results(results)


def benchmark_large_clusters(corpora: Path) -> None:
    """Print the time and memory of `summarize` on allsides in `corpora`, whose clusters have thousands of articles."""
    archive, methods = corpora / "allsides" / "documents.jsonl", "learned,dsc,swap,lexrank"
    _print_results({methods: _run_job("summarize", archive, "--method", methods)})


def benchmark_unclustered_input(corpora: Path, checkouts: Mapping[str, Path]) -> None:
    """Print the time and memory of clustering allsides in `corpora` in each of `checkouts`, and ten copies of it."""
    with TemporaryDirectory() as name:
        single_archive, tenfold_archive = (
            inputs.write_unclustered_archive(Path(name, f"{copy_count}.jsonl"), corpora, copy_count)
            for copy_count in (1, 10)
        )
        results, timings = {}, {}
        for label, checkout in checkouts.items():
            run_file = Path(name, label, "run.json")
            results[f"summarize, {label}"] = run_command(
                checkout / "spark-submit.sh", "summarize", single_archive, run_file.parent, sample_memory=True
            )
            timings[label] = json.loads(run_file.read_bytes())["timings"]
        results["stories"] = _run_job("stories", single_archive)
        results["stories, tenfold"] = _run_job("stories", tenfold_archive)
    _print_results(results)
    rows = [[f"{step}, {label}", f"{seconds:.1f}"] for label in timings for step, seconds in timings[label].items()]
    terminal.print_table(["step of summarize", "seconds"], rows)
