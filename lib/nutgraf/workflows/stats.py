"""The `stats` job: word and bigram document frequencies, and the file that the `stats` setting reads."""

from functools import partial
from io import BytesIO

from pyspark.sql import SparkSession

from nutgraf.settings.jobs import ArchiveSettings
from nutgraf.spark.transforms.corpus_statistics import write_ngram_tables
from nutgraf.spark.transforms.record_counts import build_record_counts, require_used_records, write_rejected_records
from nutgraf.text.corpus_statistics import FILE_NAME
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress

_NO_CLUSTERS = "The input has no cluster column, so there is no cluster_ngrams table; `nutgraf stories` adds one."


def run_stats(spark: SparkSession, settings: ArchiveSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Write the n-gram tables and the statistics of `settings.input` to `settings.output`, and return the result.

    Raises InputError if the input or the output directory is unusable.
    """
    return execute_job(
        spark,
        "stats",
        settings,
        progress,
        inputs=[settings.input],
        recorded_settings={"language": settings.language},
        outputs=["ngrams", "cluster_ngrams", "rejected", FILE_NAME],
        body=partial(_count_input, settings),
    )


def _count_input(settings: ArchiveSettings, job: JobContext) -> JobResult:
    """Write the n-gram tables and the statistics of `settings.input` to the output of `job`, and commit the run."""
    articles = job.read_articles(settings.input, settings.reading)
    if not articles.has_cluster_ids:
        job.add_notes([_NO_CLUSTERS])
    with job.track_step("Counting"):
        statistics, totals, rejected_records = write_ngram_tables(
            articles.frame, articles.has_cluster_ids, job.output, settings.language
        )
    with job.track_step("Writing"):
        counts = build_record_counts(
            totals, write_rejected_records(rejected_records, job.output, totals["rejected"] > 0)
        )
        require_used_records(settings.input, counts)
        statistics.save(buffer := BytesIO())
        job.output.write_bytes(FILE_NAME, buffer.getvalue())
    counts |= {"words": totals["words"], "bigrams": totals["bigrams"]}
    return job.commit_run(counts | {"boilerplate": len(statistics.boilerplate_hashes)})
