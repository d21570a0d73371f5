"""The JVM calls, session settings and scalar UDF that reading an input needs."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from nutgraf.spark.runtime.udf import select_worker_interpreter

_CACHED_ROWS_PER_BATCH = 100  # Spark's default is 10,000, and a row may be megabytes


def persist_on_disk(frame: DataFrame) -> DataFrame:
    """Return `frame`, to be stored on the executors' disks when it is first computed, until the session ends."""
    frame.sparkSession.conf.set("spark.sql.inMemoryColumnarStorage.batchSize", _CACHED_ROWS_PER_BATCH)
    frame.sparkSession.conf.set("spark.sql.inMemoryColumnarStorage.compressed", "false")  # it would hash every text
    return frame.persist(StorageLevel.DISK_ONLY)


def configure_parquet_reader(spark: SparkSession) -> None:
    """Make `spark` read nanosecond timestamps, which pandas writes and Spark otherwise rejects, as integers."""
    spark.conf.set("spark.sql.legacy.parquet.nanosAsLong", "true")


def read_integer_annotations(spark: SparkSession, path: str) -> dict[str, str]:
    """Return the timestamp type, or "", by name of each top-level int64 column of the Parquet file `path`."""
    jvm: Any = spark._jvm
    hadoop_path = jvm.org.apache.hadoop.fs.Path(f"file:{path}" if path.startswith("/") else path)
    footer = jvm.org.apache.parquet.hadoop.ParquetFileReader.readFooter(spark._jsc.hadoopConfiguration(), hadoop_path)
    pattern = r"^  \w+ int64 (.+?)(?: \((?:(TIMESTAMP\(\w+,\w+\))|INTEGER\S+)\))?(?: = \d+)?;$"
    return dict(re.findall(pattern, footer.getFileMetaData().getSchema().toString(), re.M))


def infer_json_schema(json_strings: DataFrame, first_names: Sequence[str]) -> StructType:
    """Return the schema of the JSON objects in the one column of `json_strings`, starting with `first_names`.

    Inference runs in the JVM, whereas PySpark's public API would send every row through Python. If the objects have no
    field, the schema is one string column, `text`.
    """
    spark: Any = json_strings.sparkSession
    dataset = getattr(json_strings._jdf, "as")(spark._jvm.org.apache.spark.sql.Encoders.STRING())
    fields = {field.name: field for field in DataFrame(spark.read._jreader.json(dataset), spark).schema}
    ordered_fields = [fields[name] for name in dict.fromkeys([*first_names, *fields]) if name in fields]
    return StructType(ordered_fields or [StructField("text", StringType())])


def has_view(frame: DataFrame) -> bool:
    """Return whether the analyzed plan of `frame` reads a view."""
    return "View (" in frame._jdf.queryExecution().analyzed().toString()


def map_strings(
    frame: DataFrame, name: str, function: Callable[..., str | None], *arguments: Column | str
) -> DataFrame:
    """Return `frame` with the string column `name` set to `function` of the columns `arguments`, in a Python UDF."""
    with select_worker_interpreter(frame.sparkSession):
        return frame.withColumn(name, F.udf(function, "string", useArrow=False)(*arguments))
