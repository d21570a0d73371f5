import pytest
from pyspark.sql import functions as F

from nutgraf.spark.runtime.errors import SPARK_ERRORS
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.storage import checkpoints

SCHEMA = "shard int, id long, attempt int"


def test_checkpoint_shards_recomputes_only_unfinished_tasks(spark, tmp_path):
    rows = spark.range(200).withColumn("shard", checkpoints.assign_shard(F.col("id") % 50))

    def run_attempt(attempt_number, task_count, failing_partition=-1):
        def label_rows(remaining_rows):
            label = (
                F.when(F.spark_partition_id() == failing_partition, F.raise_error("lost"))
                .otherwise(attempt_number)
                .cast("int")
            )
            return remaining_rows.repartition(task_count, "shard").withColumn("attempt", label)

        return checkpoints.checkpoint_shards(HadoopPath(spark, tmp_path / "saved[1]"), rows, label_rows, SCHEMA)

    task_count = spark.sparkContext.defaultParallelism + 4
    with pytest.raises(SPARK_ERRORS, match="lost"):
        run_attempt(1, task_count, failing_partition=task_count - 1)
    actual = run_attempt(2, task_count=3).collect()
    assert sorted(row.id for row in actual) == list(range(200))
    assert {row.attempt for row in actual} == {1, 2}
    assert sorted(run_attempt(3, task_count=1, failing_partition=0).collect()) == sorted(actual)


def test_checkpoint_frame_replaces_partial_copy_and_reuses_complete_one(spark, tmp_path):
    directory = HadoopPath(spark, tmp_path / "saved")
    (directory / "0" / "part-0.parquet").write_bytes(b"left by a killed run")
    assert checkpoints.checkpoint_frame(spark, directory, lambda: spark.range(3)).count() == 3
    assert checkpoints.checkpoint_frame(spark, directory, lambda: spark.range(5)).count() == 3


def test_checkpoint_options_override_committer_of_file_system(spark):
    jvm = spark._jvm
    configuration = jvm.org.apache.hadoop.conf.Configuration(False)
    package = "org.apache.hadoop.mapreduce.lib.output"
    configuration.set(
        "mapreduce.outputcommitter.factory.scheme.file", f"{package}.committer.manifest.ManifestCommitterFactory"
    )

    def get_factory_name():
        factories = jvm.org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory
        factory = factories.getCommitterFactory(jvm.org.apache.hadoop.fs.Path("file:/output"), configuration)
        return factory.getClass().getSimpleName()

    assert get_factory_name() == "ManifestCommitterFactory"
    for key, value in checkpoints._COMMIT_EACH_TASK.items():
        configuration.set(key, value)
    assert get_factory_name() == "FileOutputCommitterFactory"
