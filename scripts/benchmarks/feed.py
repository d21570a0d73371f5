"""The cost of a day of `update` in a simulated feed, against summarizing the whole feed again."""

import json
import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import inputs
from benchmarks.jobs import ROOT
from benchmarks.processes import run_command
from nutgraf.cli import terminal

TIMED_DAYS = (31, 45, 90)
_WARM_UP_DAY_SIZE = 200
_COMMON_WORD_COUNT = 2000
_WORD = re.compile(r"[A-Za-z]{4,}")
_SUFFIX_MARKER = "\0"


def _generate_articles(corpora: Path, day_size: int) -> Iterator[dict[str, str]]:
    """Yield copies of allsides in date order, without end. In each copy, every uncommon word has another suffix.

    The order is shuffled over about three times `day_size` articles, so that a story's articles arrive on several days.
    """
    rows = sorted((row for row in inputs.read_table(corpora, "allsides") if row.get("date")), key=lambda r: r["date"])
    rows = rows[: day_size * TIMED_DAYS[-1]]
    word_counts = Counter(word for row in rows[::20] for word in _WORD.findall(row["text"].lower()))
    common_words = {word for word, _ in word_counts.most_common(_COMMON_WORD_COUNT)}

    def mark_uncommon_word(match: re.Match[str]) -> str:
        return match[0] if match[0].lower() in common_words else match[0] + _SUFFIX_MARKER

    templates = [
        {name: _WORD.sub(mark_uncommon_word, row.get(name) or "") for name in ("title", "text")} for row in rows
    ]
    generator = random.Random(0)
    positions = sorted(range(len(rows)), key=lambda index: index + generator.uniform(0, 3 * day_size))
    for copy_index in count():
        suffix = "q" + chr(ord("a") + copy_index % 26) * (1 + copy_index // 26)
        for index in positions:
            yield {name: text.replace(_SUFFIX_MARKER, suffix) for name, text in templates[index].items()}


def _write_days(directory: Path, articles: Iterator[dict[str, str]], days: range, day_size: int) -> Path:
    """Write the next `day_size` of `articles` for each of `days`, a file a day in `directory`, and return it."""
    directory.mkdir(parents=True)
    for day in days:
        dated = {"date": str(date(2024, 1, 1) + timedelta(day))}
        with (directory / f"{day}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(article | dated) + "\n" for article in islice(articles, day_size))
    return directory


def _time_job(*arguments: str | Path) -> float:
    return run_command(ROOT / "spark-submit.sh", *arguments).seconds


def _compile_kernels(root: Path, articles: Iterator[dict[str, str]]) -> None:
    """Run two small days of `articles` in `root`, so that no timed run compiles a numba kernel."""
    for day in (1, 2):
        day_input = _write_days(root / f"input-{day}", articles, range(day, day + 1), _WARM_UP_DAY_SIZE)
        _time_job("update", day_input, root / str(day), *(("--previous", root / "1") if day == 2 else ()))


def _prepare_days(root: Path, articles: Iterator[dict[str, str]], timed_days: list[int], day_size: int) -> None:
    """Write to `root` the input of every day, from `articles`, and the output before each of `timed_days`.

    The days between two timed ones are added in a single run, with the fastest method: the state does not depend on it.
    """
    previous_flags: list[str | Path] = []
    for first_day, day in pairwise([1, *timed_days]):
        earlier_input = root / f"input-before-{day}"
        _write_days(earlier_input, articles, range(first_day + bool(previous_flags), day), day_size)
        if previous_flags:
            shutil.copytree(root / f"input-{first_day}", earlier_input, dirs_exist_ok=True)
        _write_days(root / f"input-{day}", articles, range(day, day + 1), day_size)
        _time_job("update", earlier_input, root / str(day - 1), "--method", "lead", *previous_flags)
        previous_flags = ["--previous", root / str(day - 1)]


def benchmark_feed(corpora: Path, day_size: int, last_day: int) -> None:
    """Print the time and state size of `update` on each of TIMED_DAYS up to `last_day`, at `day_size` articles a day.

    Start-up, the lowest time of `summarize` on the examples, is subtracted. The timed runs come after all the others.
    """
    articles, timed_days = _generate_articles(corpora, day_size), [day for day in TIMED_DAYS if day <= last_day]
    with TemporaryDirectory() as name:
        root, examples = Path(name), ROOT / "examples" / "articles.jsonl"
        _compile_kernels(root / "warm-up", articles)
        _prepare_days(root, articles, timed_days, day_size)
        print("The timed runs start now.", flush=True)
        startup_seconds = min(_time_job("summarize", examples, root / f"start-up-{run}") for run in range(2))
        rows = []
        for day in timed_days:
            output = root / str(day)
            seconds = _time_job("update", root / f"input-{day}", output, "--previous", root / str(day - 1))
            run = json.loads((output / "run.json").read_bytes())
            megabytes = sum(path.stat().st_size for path in (output / "state").rglob("*") if path.is_file()) / 1e6
            story_counts = (run["counts"][f"{kind}_stories"] for kind in ("new", "updated", "open"))
            rows.append([f"update, day {day}", f"{seconds - startup_seconds:.1f}", f"{megabytes:.1f}", *story_counts])
            print(f"{rows[-1]}: {run['timings']}", flush=True)
        seconds = _time_job("summarize", root / f"input*-{timed_days[0]}" / "*.jsonl", root / "afresh")
        rows.append([f"summarize, days 1 to {timed_days[0]}", f"{seconds - startup_seconds:.1f}", "", "", "", ""])
    headers = [f"{day_size:,} articles a day", "seconds past start-up", "state MB", "new", "updated", "open"]
    terminal.print_table(headers, rows)
