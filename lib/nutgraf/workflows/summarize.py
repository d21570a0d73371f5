"""The `summarize` job: one summary for each cluster and method, with its sources and a report."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from nutgraf.methods import METHODS
from nutgraf.report.data import DIGEST_FILE, REPORT_FILE, ReportData
from nutgraf.schema.tables import TASK_RESULT
from nutgraf.settings.jobs import SummarizeSettings
from nutgraf.settings.timeline import TimelineSettings
from nutgraf.spark import readers
from nutgraf.spark.readers.validation import Articles
from nutgraf.spark.runtime.artifacts import download_artifacts, list_artifact_uris
from nutgraf.spark.storage.checkpoints import checkpoint_frame, checkpoint_shards
from nutgraf.spark.transforms import result_tables
from nutgraf.spark.transforms.clustering import assign_stories
from nutgraf.spark.transforms.record_counts import require_used_records
from nutgraf.spark.transforms.report_data import collect_report_data
from nutgraf.spark.transforms.summarization import build_task_input, compute_task_results
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress


def run_summarize(spark: SparkSession, settings: SummarizeSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Summarize `settings.input` on `spark` into `settings.output`, resuming an interrupted run, and return the result.

    Steps and notes go to `progress`. Raises InputError if the input or the output directory is unusable.
    """
    return execute_summary_job(spark, "summarize", settings, progress, _summarize_input)


def execute_summary_job[S: SummarizeSettings](
    spark: SparkSession,
    name: str,
    settings: S,
    progress: Progress,
    body: Callable[[JobContext, S], JobResult],
    *,
    inputs: Sequence[str] = (),
    recorded_settings: Mapping[str, Any] | None = None,
    outputs: Sequence[str] = (),
) -> JobResult:
    """Call `execute_job` for `body`, adding the `inputs`, `recorded_settings` and `outputs` of `summarize`."""
    # A default `Settings()` has no parameters, and the manifest must record the effective ones.
    summary = settings.summary
    parameters = {method: METHODS[method].parameters for method in summary.methods} | {**summary.parameters}
    settings = replace(settings, summary=replace(summary, parameters=parameters))
    tables = {"queries": settings.queries, "references": settings.references}
    return execute_job(
        spark,
        name,
        settings,
        progress,
        inputs=[settings.input, *tables.values(), *list_artifact_uris(summary), *inputs],
        recorded_settings={**asdict(settings.summary), **tables, **(recorded_settings or {})},
        outputs=["summaries", "sources", "rejected", "scores", DIGEST_FILE, REPORT_FILE, *outputs],
        body=lambda job: body(job, settings),
    )


def read_inputs(job: JobContext, settings: SummarizeSettings) -> tuple[Articles, DataFrame | None, DataFrame | None]:
    """Return the articles, the queries and the references that `settings` names.

    The queries or the references are None if their setting is.
    """
    spark, options = job.spark, settings.reading
    with job.track_step("Reading"):
        download_artifacts(spark, settings.summary)  # an invalid one must fail before any work
        articles = readers.read_articles(spark, settings.input, options)
        queries = None if settings.queries is None else readers.read_queries(spark, settings.queries, options)
        references = (
            None if settings.references is None else readers.read_references(spark, settings.references, options)
        )
    job.add_notes(articles.notes)
    return articles, queries, references


def _summarize_input(job: JobContext, settings: SummarizeSettings) -> JobResult:
    """Summarize `settings.input`, grouped into stories first if it has no cluster ids, and commit the run of `job`."""
    articles, queries, references = read_inputs(job, settings)
    spark, checkpoints = job.spark, job.output.checkpoints
    records = articles.frame
    if not articles.has_cluster_ids:
        job.add_notes(["The input has no cluster_id, so its articles are grouped into stories first."])
        with job.track_step("Grouping into stories"):
            build_frame = partial(assign_stories, records, settings.summary.language, job.output.scratch / "terms")
            records = checkpoint_frame(spark, checkpoints / "stories", build_frame)
    with job.track_step("Summarizing"):
        rows = build_task_input(records, queries, references)
        transform = partial(compute_task_results, settings=settings.summary, is_scored=references is not None)
        task_results = checkpoint_shards(checkpoints / "task_results", rows, transform, TASK_RESULT)
    counts, report_data = write_results(job, settings, task_results)
    require_summaries(job, settings, counts)
    return job.commit_run(counts, report_data, exit_code=1 if counts["failed"] else 0)


def write_results(
    job: JobContext, settings: SummarizeSettings, task_results: DataFrame
) -> tuple[dict[str, Any], ReportData]:
    """Write the output tables from `task_results`, and return the counts of run.json and the report's data."""
    is_scored = settings.references is not None
    tables = result_tables.build_output_tables(task_results, is_scored)
    entries = result_tables.select_report_entries(task_results)
    # Concurrently, because each of these is a few tasks at most and mostly query planning.
    with job.track_step("Writing"), ThreadPoolExecutor() as pool:
        counts_future = pool.submit(result_tables.count_results, task_results, len(settings.summary.methods))
        report_future = pool.submit(collect_report_data, entries, settings.summary.words, is_scored)
        list(pool.map(job.output.write_table, tables, tables.values()))
    counts = counts_future.result()
    return counts, report_future.result()._replace(cluster_count=counts["clusters"])


def require_summaries(
    job: JobContext, settings: SummarizeSettings | TimelineSettings, counts: Mapping[str, Any]
) -> None:
    """Discard the checkpoints of `job` and raise InputError if `counts` has no used record and no failed summary."""
    if not counts["used"] and not counts["failed"]:
        job.output.checkpoints.delete()
        require_used_records(settings.input, counts)
