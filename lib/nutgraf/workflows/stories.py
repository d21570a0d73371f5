"""The `stories` job: loose articles into clusters, one for each story."""

from dataclasses import replace
from functools import partial

from pyspark.sql import SparkSession

from nutgraf.settings.jobs import ArchiveSettings
from nutgraf.spark.storage.checkpoints import checkpoint_frame
from nutgraf.spark.transforms import story_table
from nutgraf.spark.transforms.clustering import assign_stories
from nutgraf.spark.transforms.record_counts import build_record_counts, require_used_records, write_rejected_records
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress


def run_stories(spark: SparkSession, settings: ArchiveSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Write the records of `settings.input`, each with its story's `cluster_id`, to `settings.output`.

    Return the result, whose `stories` are the largest. Raises InputError if the input or the output is unusable.
    """
    settings = replace(settings, reading=settings.reading.ignore_cluster_column())
    return execute_job(
        spark,
        "stories",
        settings,
        progress,
        inputs=[settings.input],
        recorded_settings={"language": settings.language},
        outputs=["articles", "rejected"],
        body=partial(_cluster_input, settings),
    )


def _cluster_input(settings: ArchiveSettings, job: JobContext) -> JobResult:
    """Group `settings.input` into stories, write the tables to the output of `job`, and commit the run."""
    articles = job.read_articles(settings.input, settings.reading, keep_original_columns=True)
    with job.track_step("Grouping into stories"):
        clustered = assign_stories(articles.frame, settings.language, job.output.scratch / "terms")
        build_frame = partial(story_table.select_story_columns, clustered)
        records = checkpoint_frame(job.spark, job.output.scratch / "records", build_frame)
    with job.track_step("Writing"):
        overview = story_table.collect_overview(records)
        counts = build_record_counts(overview.counts, write_rejected_records(records, job.output)) | overview.counts
        require_used_records(settings.input, counts)
        job.output.write_table("articles", story_table.build_article_table(records))
    job.add_notes(f"{count:,} of the records: {note}" for note, count in overview.note_counts)
    return replace(job.commit_run(counts), stories=overview.largest_stories)
