"""Spark's Parquet reader, for files whose schemas it can merge."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.formats.rows import NULL_PARTITION, get_partition_values
from nutgraf.schema.columns import InputSchema
from nutgraf.spark.readers.column_mapping import MappedRecords, map_typed_columns
from nutgraf.spark.readers.discovery import FILE_PATH_SQL, InputFiles
from nutgraf.spark.runtime import input_access, sql


def read_parquet(
    files: InputFiles, paths: list[str], schema: InputSchema, keep_original_columns: bool
) -> MappedRecords | None:
    """Return the rows of the Parquet `paths` among `files`, mapped to `schema`, or None if Spark cannot read them.

    That is so if a column has different types in two files, or a type that Spark lacks. `keep_original_columns` adds
    the struct `original`. Raises InputError for a missing column or one whose type cannot be mapped.
    """
    input_access.configure_parquet_reader(files.spark)
    try:
        frame = files.load_paths(
            files.spark.read.format("parquet").option("mergeSchema", True), paths, can_filter=False
        )
    except Py4JJavaError, PySparkException:
        return None
    date_names = schema.find_candidates(tuple(frame.columns)).get("date", [])
    integer_names = {name for name, type_name in frame.dtypes if type_name == "bigint"}
    if not keep_original_columns:
        integer_names &= set(date_names)
    if integer_names:  # Spark reads nanosecond timestamps as integers
        with ThreadPoolExecutor(16) as pool:
            footers = list(pool.map(partial(input_access.read_integer_annotations, files.spark), paths))
        for name in sorted(integer_names):
            annotation, *other_annotations = {footer[name] for footer in footers if name in footer} or {""}
            if other_annotations:
                return None
            if annotation.startswith("TIMESTAMP(NANOS"):
                frame = _convert_nanoseconds(frame, name, is_instant="true" in annotation)
    source = F.expr(f"concat({FILE_PATH_SQL}, ':', _metadata.row_index + 1)")
    return map_typed_columns(
        _add_partition_columns(frame, files, paths), schema, files.path, source, keep_original_columns
    )


def _convert_nanoseconds(frame: DataFrame, name: str, is_instant: bool) -> DataFrame:
    """Return `frame` with the column `name`, nanoseconds since 1970, as a timestamp: in UTC if `is_instant`."""
    nanoseconds = F.col(sql.quote_identifier(name))
    instant = F.timestamp_micros(F.call_function("div", nanoseconds, F.lit(1000)))
    if is_instant:
        return frame.withColumn(name, instant)
    epoch = F.expr("TIMESTAMP_NTZ'1970-01-01 00:00:00'")
    return frame.withColumn(name, F.timestamp_add("MICROSECOND", F.unix_micros(instant), epoch))


def _add_partition_columns(frame: DataFrame, files: InputFiles, paths: list[str]) -> DataFrame:
    """Return `frame` with a string column for each partition key in `paths`; a file's own value takes precedence."""
    relative_path = F.substr(F.expr(FILE_PATH_SQL), F.lit(len(files.root) + 1))
    for name in dict.fromkeys(name for path in paths for name in get_partition_values(files.root, path)):
        encoded = F.nullif(F.regexp_extract(relative_path, rf"/\Q{name}\E=([^/]*)/", 1), F.lit(""))
        decoded = F.coalesce(F.try_url_decode(F.replace(encoded, F.lit("+"), F.lit("%2B"))), encoded)
        value = F.nullif(decoded, F.lit(NULL_PARTITION))
        if name in frame.columns:
            value = F.coalesce(F.col(sql.quote_identifier(name)).cast("string"), value)
        frame = frame.withColumn(name, value)
    return frame
