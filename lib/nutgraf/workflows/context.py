"""What every Spark job does around its own work: the output directory, timings, notes and run.json."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pyspark.sql import SparkSession

from nutgraf.report.data import DIGEST_FILE, REPORT_FILE, ReportData
from nutgraf.settings.jobs import JobSettings
from nutgraf.settings.reading import ReadOptions
from nutgraf.spark.readers import Articles, read_articles
from nutgraf.spark.runtime.errors import SPARK_ERRORS
from nutgraf.spark.runtime.progress import (
    cancel_jobs_on_error,
    describe_application,
    get_current_stage,
    set_job_description,
)
from nutgraf.spark.storage.output_directory import OutputDirectory, RunAlreadyFinished
from nutgraf.workflows.progress import Progress
from nutgraf.workflows.report import encode_report


@dataclass(frozen=True)
class JobResult:
    run: Mapping[str, Any]  # the content of run.json
    stories: Sequence[Mapping[str, Any]] = ()  # the top-ranked, if the job finds or summarizes stories
    is_reused: bool = False  # the output directory already held this run, so nothing was computed

    @property
    def exit_code(self) -> int:
        """1 if the summary of any cluster failed, otherwise 0."""
        return self.run.get("exit_code", 0)


class JobContext:
    """One run of a job that writes `output`. `start_time` is its Unix time."""

    def __init__(self, output: OutputDirectory, progress: Progress, start_time: float) -> None:
        self.output, self.spark = output, output.spark
        self._progress, self._start_time = progress, start_time
        self._timings = {"start-up": time.time() - start_time}
        self._notes: list[str] = []

    def add_notes(self, notes: Iterable[str]) -> None:
        """Report `notes` now, and keep them for run.json."""
        for note in notes:
            self._progress.show_note(note)
            self._notes.append(note)

    @contextmanager
    def track_step(self, label: str) -> Iterator[None]:
        """Report the progress of the block under `label`, and add its duration to the timings."""
        start_time = time.time()
        set_job_description(self.spark, label)
        with self._progress.track_step(label, partial(get_current_stage, self.spark)):
            yield
        self._timings[label.lower()] = self._timings.get(label.lower(), 0) + time.time() - start_time

    def read_articles(self, path: str, options: ReadOptions, keep_original_columns: bool = False) -> Articles:
        """Return `readers.read_articles` of the same arguments, as the step "Reading", and report its notes."""
        with self.track_step("Reading"):
            articles = read_articles(self.spark, path, options, keep_original_columns)
        self.add_notes(articles.notes)
        return articles

    def commit_run(self, counts: Mapping[str, Any], report_data: ReportData | None = None, **extra: Any) -> JobResult:
        """Publish what was written, with `counts` and `extra` in run.json, and a report if there is `report_data`."""
        timings = self._timings | {"total": time.time() - self._start_time}
        run = {
            **self.output.manifest,
            "started": datetime.fromtimestamp(self._start_time, UTC).isoformat(timespec="seconds"),
            "spark": describe_application(self.spark),
            "counts": dict(counts),
            "timings": {step: round(seconds, 2) for step, seconds in timings.items()},
            "notes": self._notes,
            **extra,
        }
        if report_data:
            run |= {"evaluation": report_data.evaluation} if report_data.evaluation else {}
            digest = report_data.to_digest()
            self.output.write_bytes(DIGEST_FILE, json.dumps(digest, ensure_ascii=False, separators=(",", ":")).encode())
            self.output.write_bytes(REPORT_FILE, encode_report(run, digest))
        self.output.commit_run(run)
        return JobResult(run, report_data.top_stories if report_data else ())


def execute_job(
    spark: SparkSession,
    name: str,
    settings: JobSettings,
    progress: Progress,
    *,
    inputs: Sequence[str | None],
    recorded_settings: Mapping[str, Any],
    outputs: Sequence[str],
    body: Callable[[JobContext], JobResult],
) -> JobResult:
    """Return `body(context)` for the job `name`, or the stored result if `settings.output` already holds this run.

    The result depends only on the paths `inputs`, on `recorded_settings` and on `settings.reading`. `outputs` names
    every table and file that `body` may write. Raises InputError if the output directory cannot be used.
    """
    start_time = progress.start_time or time.time()
    paths = [path for path in inputs if path is not None]
    recorded = {**recorded_settings, "reading": settings.reading.to_manifest()}
    try:
        output = OutputDirectory(
            spark, settings.output, name, paths, recorded, outputs, settings.table_format, settings.overwrite
        )
    except RunAlreadyFinished as finished:
        return JobResult(finished.run, is_reused=True)
    try:
        with cancel_jobs_on_error(spark):
            return body(JobContext(output, progress, start_time))
    except BaseException:
        with suppress(*SPARK_ERRORS):
            if output.abort_run():
                progress.show_note("The work done so far is saved: the same command resumes from there.")
        raise
