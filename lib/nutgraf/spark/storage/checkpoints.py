"""Checkpoints: work that a resumed run does not repeat.

Each cluster belongs to a shard, and a task processes whole shards. A task's file appears when the task succeeds, so the
shards in the files are exactly the completed ones. The input is read once per run, and a first run pays nothing.
"""

from collections.abc import Callable, Sequence

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from nutgraf.spark.runtime.filesystem import HadoopPath, escape_glob

# Far more than tasks, so that any number of tasks gets an even load; few enough to broadcast.
SHARD_COUNT = 2**20
_COMPLETION_MARKER = "finished"
_COMMIT_EACH_TASK = {
    # The committers that Spark may select for an object store publish files only when the whole job succeeds.
    "mapreduce.outputcommitter.factory.class": "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory",
    "mapreduce.fileoutputcommitter.algorithm.version": "2",
    "maxRecordsPerFile": "0",
}
# Most values of a checkpoint are distinct texts, and looking each up in a dictionary is half of the writer's time.
_PLAIN_ENCODING = {"parquet.enable.dictionary": "false"}


def assign_shard(key: Column) -> Column:
    """Return the shard, from 0 to SHARD_COUNT - 1, that each value of `key` hashes to."""
    return F.pmod(F.xxhash64(key), F.lit(SHARD_COUNT)).cast("int")


def checkpoint_shards(
    directory: HadoopPath, frame: DataFrame, transform: Callable[[DataFrame], DataFrame], schema: str
) -> DataFrame:
    """Return `transform(frame)`, of the DDL `schema`, saved in `directory` and read back.

    Shards that an earlier attempt saved there are not computed again. Both frames have a `shard` column, and
    `transform` must keep a shard within one partition.
    """
    spark = frame.sparkSession
    attempts = [child for child in directory.list_children() if child.name != _COMPLETION_MARKER]
    if not (directory / _COMPLETION_MARKER).exists():
        if attempts:
            completed_shards = _read_attempts(spark, attempts, "shard int").distinct()
            frame = frame.join(F.broadcast(completed_shards), "shard", "left_anti")
        # A new directory, or Spark could commit the partial files of a killed attempt.
        attempts.append(directory / str(len(attempts)))
        transform(frame).write.options(**_COMMIT_EACH_TASK, **_PLAIN_ENCODING).parquet(attempts[-1].uri)
        (directory / _COMPLETION_MARKER).write_bytes(b"")
    return _read_attempts(spark, attempts, schema)


def checkpoint_frame(spark: SparkSession, directory: HadoopPath, build_frame: Callable[[], DataFrame]) -> DataFrame:
    """Return `build_frame()`, saved in `directory` and read back. It is not called if a complete copy is there."""
    if not (directory / _COMPLETION_MARKER).exists():
        directory.delete()
        build_frame().write.options(**_PLAIN_ENCODING).parquet((directory / "0").uri)
        (directory / _COMPLETION_MARKER).write_bytes(b"")
    return spark.read.parquet(escape_glob((directory / "0").uri))


def _read_attempts(spark: SparkSession, directories: Sequence[HadoopPath], schema: str) -> DataFrame:
    """Return the rows of all the Parquet `directories`, with the DDL `schema`."""
    return spark.read.schema(schema).parquet(*(escape_glob(directory.uri) for directory in directories))
