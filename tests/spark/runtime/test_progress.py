import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark import inheritable_thread_target

from nutgraf.spark.runtime.errors import SPARK_ERRORS
from nutgraf.spark.runtime.progress import cancel_jobs_on_error


def test_error_cancels_own_job_and_not_unrelated_job(spark, tmp_path):
    context, release_path = spark.sparkContext, tmp_path / "release"

    def wait_for_release(value):
        while not release_path.exists():
            time.sleep(0.05)
        return value

    def run_job():
        return context.parallelize([7], 1).map(wait_for_release).collect()

    with ThreadPoolExecutor() as pool:
        try:
            unrelated_job = pool.submit(run_job)
            with pytest.raises(KeyError), cancel_jobs_on_error(spark):
                own_job = pool.submit(inheritable_thread_target(spark)(run_job))
                while len(context.statusTracker().getActiveJobsIds()) < 2:
                    time.sleep(0.05)
                raise KeyError
            with pytest.raises(SPARK_ERRORS, match="cancelled"):
                own_job.result(timeout=60)
        finally:
            release_path.touch()
        assert unrelated_job.result() == [7]
    assert not context.getJobTags()
