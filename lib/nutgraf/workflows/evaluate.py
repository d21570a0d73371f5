"""The `evaluate` job: ROUGE for finished summaries of any system."""

import json
from functools import partial
from typing import Any

from pyspark.sql import SparkSession

from nutgraf.errors import InputError
from nutgraf.evaluation.tokens import get_rouge_tokenizer
from nutgraf.report.data import DIGEST_FILE, REPORT_FILE
from nutgraf.report.score_totals import describe_unscored_clusters
from nutgraf.schema.tables import RUN_FILE
from nutgraf.settings import Settings
from nutgraf.settings.jobs import EvaluateSettings
from nutgraf.spark.readers import read_references, read_summaries
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.transforms.report_data import collect_report_data, select_scores
from nutgraf.spark.transforms.scoring import score_summaries
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress


def run_evaluate(spark: SparkSession, settings: EvaluateSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Score `settings.summaries` against `settings.references` into `settings.output`, and return the result.

    Raises InputError if the language is unknown or no cluster can be scored.
    """
    if settings.language:
        get_rouge_tokenizer(settings.language)
    return execute_job(
        spark,
        "evaluate",
        settings,
        progress,
        inputs=[settings.summaries, settings.references],
        recorded_settings={"words": settings.words, "language": settings.language},
        outputs=["scores", DIGEST_FILE, REPORT_FILE],
        body=partial(_score_input, settings),
    )


def _score_input(settings: EvaluateSettings, job: JobContext) -> JobResult:
    """Write the scores of `settings.summaries` and commit `job`. Raises InputError if no cluster can be scored."""
    with job.track_step("Scoring"):
        summaries = read_summaries(job.spark, settings.summaries, settings.reading)
        references = read_references(job.spark, settings.references, settings.reading)
        word_limit = _read_word_budget(job.spark, settings.summaries) if settings.words is None else settings.words
        entries = score_summaries(summaries, references, word_limit, settings.language).persist()
        job.output.write_table("scores", select_scores(entries))
    with job.track_step("Comparing"):
        report_data = collect_report_data(entries, word_limit, is_scored=True)
        entries.unpersist()
    evaluation: Any = report_data.evaluation
    if not evaluation["clusters"]:
        causes = "; ".join(describe_unscored_clusters(evaluation)) or "both are empty"
        raise InputError(f"no cluster of {settings.summaries} can be scored against {settings.references}: {causes}")
    counts = {
        "clusters_scored": evaluation["clusters"],
        "summaries_scored": sum(method["clusters"] for method in evaluation["methods"]),
        "clusters_not_scored": {reason: entry["clusters"] for reason, entry in evaluation["unscored"].items()},
    }
    return job.commit_run(counts, report_data)


def _read_word_budget(spark: SparkSession, path: str) -> int:
    """Return the `words` setting of the run that wrote the summaries at `path`, or the default if there is none."""
    try:
        directory = HadoopPath(spark, path)
        run_file = directory / (f"../{RUN_FILE}" if directory.name == "summaries" else RUN_FILE)
        return int(json.loads(run_file.read_bytes())["settings"]["words"]) if run_file.exists() else Settings.words
    except ValueError, KeyError, TypeError:
        return Settings.words
