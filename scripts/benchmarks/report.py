"""The time that the report of a large archive takes to open and to filter, in headless Chromium."""

import json
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks import inputs
from benchmarks.jobs import NUTGRAF, ROOT
from benchmarks.processes import run_command
from nutgraf.cli import terminal
from nutgraf.export import EXPORT_FORMATS

_REPEAT_COUNT = 5
_QUERIES = ("t", "trump", "King", '"supreme court"', "Mar 2015", "Fox News", "")
_FILTERS = (("outlet", "nytimes.com"), ("from", "2018-01-01"), ("sort", "newest"))
# Each returns milliseconds until the next frame has been drawn and the tasks that were pending have run.
_NEXT_FRAME = "await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));"
_TIME_OPENING = f"async () => {{ {_NEXT_FRAME} return performance.now(); }}"
_TIME_FILTERING = f"""async ([name, value]) => {{
    const control = document.forms.filters.elements[name], start = performance.now();
    control.value = value;
    control.dispatchEvent(new Event("input", {{bubbles: true}}));
    {_NEXT_FRAME}
    return performance.now() - start;
}}"""


def benchmark_report(corpora: Path) -> None:
    """Summarize allsides in `corpora` as a loose archive, and print the times of its report and its exports."""
    with TemporaryDirectory() as directory:
        archive, output_directory = Path(directory, "articles.jsonl"), Path(directory, "out")
        with archive.open("w", encoding="utf-8") as file:
            for row in inputs.read_table(corpora, "allsides"):
                print(json.dumps({key: value for key, value in row.items() if key != "cluster_id"}), file=file)
        run_command(ROOT / "spark-submit.sh", "summarize", archive, output_directory)
        measure_report(output_directory / "report.html")
        results = {
            s: run_command(NUTGRAF, "export", output_directory, Path(directory, f"a{s}")) for s in EXPORT_FORMATS
        }
    terminal.print_table(["export", "seconds"], [[suffix, f"{r.seconds:.1f}"] for suffix, r in results.items()])


def measure_report(report_file: Path) -> None:
    """Print the median and the longest time to open `report_file` in a new page, and to apply each filter in turn."""
    steps = [*(("q", query) for query in _QUERIES), *_FILTERS]
    trials = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for _ in range(_REPEAT_COUNT):
            with browser.new_page(offline=True) as page:
                page.goto(report_file.absolute().as_uri())
                trials.append([page.evaluate(_TIME_OPENING), *(page.evaluate(_TIME_FILTERING, step) for step in steps)])
    labels = ["open", *(f"{name}={value}" for name, value in steps)]
    rows = [[label, f"{median(times):.0f}", f"{max(times):.0f}"] for label, *times in zip(labels, *trials, strict=True)]
    terminal.print_table(["step", "median ms", "longest ms"], rows, f"{report_file.stat().st_size / 1e6:.1f} MB")
