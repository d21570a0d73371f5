"""The `timeline` job: the key dates of each cluster or query, with their sources and a report."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from functools import partial

from pyspark.sql import SparkSession

from nutgraf.report.data import DIGEST_FILE, REPORT_FILE, ReportData
from nutgraf.schema.timelines import TASK_RESULT
from nutgraf.settings.timeline import TimelineOptions, TimelineSettings
from nutgraf.spark import readers
from nutgraf.spark.storage.checkpoints import checkpoint_shards
from nutgraf.spark.transforms import result_tables, timelines
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress
from nutgraf.workflows.summarize import require_summaries


def run_timeline(spark: SparkSession, settings: TimelineSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Write the timelines of `settings.input` to `settings.output`, resuming an interrupted run; return the result.

    The result's `stories` are the report data of the largest timelines. Steps and notes go to `progress`. Raises
    InputError if the input, a query or the output directory is unusable.
    """
    recorded_settings = {field.name: getattr(settings, field.name) for field in fields(TimelineOptions)}
    return execute_job(
        spark,
        "timeline",
        settings,
        progress,
        inputs=[settings.input, settings.queries],
        recorded_settings=recorded_settings | {"queries": settings.queries},
        outputs=["timelines", "sources", "rejected", DIGEST_FILE, REPORT_FILE],
        body=partial(_write_timelines, settings, TimelineOptions(**recorded_settings)),
    )


def _write_timelines(settings: TimelineSettings, options: TimelineOptions, job: JobContext) -> JobResult:
    """Build the timelines of `settings.input` under `options`, write the output of `job`, and commit the run."""
    with job.track_step("Reading"):
        articles = readers.read_articles(job.spark, settings.input, settings.reading)
        queries = readers.read_queries(job.spark, settings.queries, settings.reading) if settings.queries else None
    job.add_notes(articles.notes)
    with job.track_step("Building timelines"):
        rows = timelines.build_task_input(articles, options, queries)
        transform = partial(timelines.compute_task_results, options=options)
        task_results = checkpoint_shards(job.output.checkpoints / "task_results", rows, transform, TASK_RESULT)
    frames = {"timelines": timelines.select_timeline_table(task_results)}
    tables = result_tables.sort_into_files(frames | result_tables.select_record_tables(task_results), task_results)
    with job.track_step("Writing"), ThreadPoolExecutor() as pool:
        counts_future = pool.submit(timelines.count_results, task_results)
        digests_future = pool.submit(timelines.collect_timeline_digests, task_results)
        list(pool.map(job.output.write_table, tables, tables.values()))
    counts, digests = counts_future.result(), digests_future.result()
    require_summaries(job, settings, counts)
    report_data = ReportData(counts["clusters"], [], [], None, timelines=digests)
    return replace(job.commit_run(counts, report_data, exit_code=1 if counts["failed"] else 0), stories=digests)
