"""The state of a running Spark application, and control of its jobs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple
from uuid import uuid4

from pyspark.sql import SparkSession

from nutgraf.spark.runtime.errors import SPARK_ERRORS


class StageProgress(NamedTuple):
    completed_count: int
    task_count: int
    elapsed_seconds: float


def get_current_stage(spark: SparkSession) -> StageProgress | None:
    """Return the progress of the active stage of `spark` with the most tasks, or None if no stage is active."""
    context: Any = spark.sparkContext
    try:
        tracker = context._jsc.statusTracker()
        stages = [
            StageProgress(stage.numCompletedTasks(), stage.numTasks(), time.time() - stage.submissionTime() / 1000)
            for stage in map(tracker.getStageInfo, tracker.getActiveStageIds())
            if stage
        ]
    except SPARK_ERRORS:  # the job itself reports the error
        return None
    return max(stages, key=lambda stage: stage.task_count, default=None)


def describe_application(spark: SparkSession) -> dict[str, Any]:
    """Return the `spark` object of run.json: the version, master and core count of `spark`."""
    context = spark.sparkContext
    return {"version": spark.version, "master": context.master, "cores": context.defaultParallelism}


def set_job_description(spark: SparkSession, description: str) -> None:
    """Label the jobs that this thread submits to `spark` with `description` in Spark's UI."""
    spark.sparkContext.setJobDescription(description)


@contextmanager
def cancel_jobs_on_error(spark: SparkSession) -> Iterator[None]:
    """Cancel the jobs that this thread submits to `spark` in the block if it raises. Other jobs keep running."""
    context, tag = spark.sparkContext, f"nutgraf-{uuid4().hex}"
    description: Any = context.getLocalProperty("spark.job.description")
    context.addJobTag(tag)
    try:
        yield
    except BaseException:
        with suppress(*SPARK_ERRORS):
            context.cancelJobsWithTag(tag)
        raise
    finally:
        with suppress(*SPARK_ERRORS):
            context.removeJobTag(tag)
            context.setJobDescription(description)
