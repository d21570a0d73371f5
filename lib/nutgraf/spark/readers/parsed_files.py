"""The reader for every format but Parquet. Each record is parsed once, by the Python parsers in `formats`.

What depends on the whole input, such as its columns and the order of its dates, is computed from all the parsed rows.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from typing import Any, NamedTuple
from uuid import uuid4

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.errors import InputError
from nutgraf.formats.files import detect_format, get_format_name
from nutgraf.formats.json_records import is_json_lines
from nutgraf.formats.rows import Row, apply_date_orders
from nutgraf.schema.rejections import DECODE_ERROR_ADVICE
from nutgraf.spark.readers import values
from nutgraf.spark.readers.column_mapping import MappedRecords
from nutgraf.spark.readers.discovery import FILE_PATH_SQL, InputFiles
from nutgraf.spark.runtime import input_access, sql
from nutgraf.spark.runtime.partitioning import choose_task_count
from nutgraf.spark.runtime.udf import map_rows
from nutgraf.tasks.reading import FileReader

# An input within both limits is parsed on the driver, in less time than a Spark job takes to start.
MAX_DRIVER_BYTES, MAX_DRIVER_FILES = 1_000_000, 32
MAX_UNSPLIT_BYTES = 4 * 2**20  # Spark reads a file up to this size as one split, on any number of cores
MAX_UNDECODABLE_FRACTION = 0.01  # above it, `encoding` is wrong, rather than a few records damaged

_HADOOP_ONLY_COMPRESSION = re.compile(r"\.(deflate|snappy|lz4)$")
_UNSPLITTABLE_COMPRESSION = re.compile(r"\.(gz|xz|zst|zstd)$", re.I)
_BINARY_FILE = re.compile(r"\.(xz|zip|xls[xm]|docx|parquet|parq|pq)$", re.I)


class _RowGroup(NamedTuple):
    """A summary of the rows that have the same `columns`. See `convert_records` for the names."""

    columns: str | None
    names: str | None  # of any of the rows
    row_count: int
    has_cluster_ids: bool
    undecodable_count: int
    decode_error: str | None
    rejection: str | None  # the source and reason of any rejected row


def read_with_parsers(files: InputFiles, paths: list[str], reader: FileReader, is_encoding_set: bool) -> MappedRecords:
    """Return the records that `reader` finds in `paths`, which are among `files`.

    Raises InputError for a malformed file, a missing column, an ambiguous date order or, unless `is_encoding_set`, for
    many records that do not decode.
    """
    schema = reader.context.schema
    names = [*schema.aliases, "source", "reason", "record", "columns", "names", "original"]
    is_small = len(paths) <= MAX_DRIVER_FILES and sum(files.sizes[path] for path in paths) <= MAX_DRIVER_BYTES
    if is_small and not any(map(_HADOOP_ONLY_COMPRESSION.search, paths)):
        rows = _read_on_driver(files, paths, reader)
        groups = list(map(_summarize_row, rows))
        if schema.name == "articles" and not reader.date_order:
            apply_date_orders(rows)
        frame = _create_frame(files, rows, names)
    else:
        frame = input_access.persist_on_disk(_read_on_executors(files, paths, reader, names))
        needs_order = schema.name == "articles" and not reader.date_order
        groups, numeric_dates = _summarize_frame(frame, needs_order)
        if numeric_dates:
            frame = values.parse_dates(frame, values.infer_date_orders(numeric_dates), None)
    _check_groups(groups, reader, is_encoding_set)
    if reader.keep_original_columns:
        frame = frame.withColumn("original", _parse_original_column(frame))
    frame = frame.drop("columns", "names", *([] if reader.keep_original_columns else ["original"]))
    return MappedRecords(frame, any(group.has_cluster_ids for group in groups), is_normalized=True)


def _read_on_driver(files: InputFiles, paths: Iterable[str], reader: FileReader) -> list[Row]:
    """Return the rows that `reader` yields for `paths`, which are among `files`, without a Spark job."""
    rows: list[Row] = []
    for path in paths:
        with files.open_file(path) as stream:
            rows += reader.read_stream(path, stream)
    return rows


def _create_frame(files: InputFiles, rows: list[Row], names: list[str]) -> DataFrame:
    """Return `rows` as a DataFrame with the string columns `names`, in the session of `files`."""
    table = pa.Table.from_pylist(rows, pa.schema((name, pa.string()) for name in names))
    return files.spark.createDataFrame(table)


def _read_on_executors(files: InputFiles, paths: list[str], reader: FileReader, names: list[str]) -> DataFrame:
    """Return the rows, with the string columns `names`, that `reader` yields for `paths`."""
    spark, ddl = files.spark, ", ".join(f"{name} string" for name in names)
    paths_by_access: dict[str, list[str]] = {}
    with ThreadPoolExecutor(16) as pool:
        for path, access in zip(paths, pool.map(partial(_choose_access, files, reader), paths), strict=True):
            paths_by_access.setdefault(access, []).append(path)
    frames = []
    for access, selected_paths in paths_by_access.items():
        if access == "empty":  # Spark skips these
            frames.append(_create_frame(files, _read_on_driver(files, selected_paths, reader), names))
            continue
        task_count = choose_task_count(spark, sum(files.sizes[path] for path in selected_paths), min_tasks_per_core=1)
        spark_reader = spark.read.format("text" if access.endswith("lines") else "binaryFile")
        scan = files.load_paths(
            spark_reader.option("lineSep", "\n") if access == "lines" else spark_reader, selected_paths
        )
        file, line = f"{FILE_PATH_SQL} AS file", "CAST(value AS BINARY) AS data"
        function: Callable[[Iterator[Any]], Iterator[Row]]
        if access == "json lines":
            rows, function = scan.selectExpr(file, line), reader.read_json_lines
        elif access == "lines":
            rows = scan.selectExpr(
                file, line, "_metadata.file_block_start AS start", "monotonically_increasing_id() AS id"
            )
            rows = rows.repartition(len(selected_paths), "file").sortWithinPartitions("file", "start", "id")
            rows, function = rows.select("file", "data"), partial(reader.read_pieces, b"\n")
        elif access == "content":  # Spark would create a task for every few dozen files, however small they are
            rows, function = scan.selectExpr(file, "content").coalesce(task_count), partial(reader.read_pieces, b"")
        else:
            rows, function = scan.selectExpr(file).coalesce(task_count), reader.read_local_files
        frames.append(map_rows(rows, partial(_call_uncached, uuid4(), function), ddl))
    return reduce(lambda left, right: left.union(right), frames)


def _call_uncached(token: object, function: Callable[[Any], Iterator[Row]], rows: Any) -> Iterator[Row]:
    """Return `function(rows)`. A unique `token` keeps Spark from reusing an earlier read of files that have changed."""
    return function(rows)


def _choose_access(files: InputFiles, reader: FileReader, path: str) -> str:
    """Return how an executor gets the file `path`. Raises InputError if it is too large to be passed whole.

    The result is one of five strings. A file of 0 bytes is "empty". "json lines" are split among tasks. A "local" file
    is opened by Python. Any other passes through Spark's file system layer, as one "content" value or, if it is large,
    as "lines" that are joined again.
    """
    size, format_name = files.sizes[path], reader.input_format.name if reader.input_format else get_format_name(path)
    if not size:
        return "empty"
    if _HADOOP_ONLY_COMPRESSION.search(path):
        return "lines"
    if size <= MAX_UNSPLIT_BYTES or (files.is_local and _UNSPLITTABLE_COMPRESSION.search(path)):
        return "local" if files.is_local else "content"
    context, is_binary = reader.context._replace(path=path), bool(_BINARY_FILE.search(path))
    if format_name in ("json", "text") and not is_binary:
        head = files.read_head(path)
        format_name = (reader.input_format or detect_format(head, context)).name
        first_lines = re.findall(r"\S[^\r\n]*", context.decode_head(head))[:2]
        if format_name == "json" and context.codec == "utf-8" and is_json_lines(first_lines):
            return "json lines"
    if files.is_local:
        return "local"
    if is_binary or format_name in ("zip", "xlsx", "parquet"):
        context.check_size(size)
        return "content"
    return "lines"


def _summarize_row(row: Row) -> _RowGroup:
    """Return the row group that consists of `row` alone."""
    reason = row.get("reason") or ""
    decode_error = reason if reason.endswith(DECODE_ERROR_ADVICE) else None
    rejection = f"{row['source']}: {reason}" if reason else None
    return _RowGroup(
        row.get("columns"), row.get("names"), 1, "cluster_id" in row, bool(decode_error), decode_error, rejection
    )


def _summarize_frame(frame: DataFrame, needs_order: bool) -> tuple[list[_RowGroup], list[tuple[str, str]]]:
    """Return the row groups of `frame` and, if `needs_order`, its distinct (date scope, numeric date) pairs."""
    is_undecodable = f"endswith(reason, {sql.quote_literal(DECODE_ERROR_ADVICE)})"
    aggregates = (
        "min(names)",
        "count(*)",
        "count(cluster_id) > 0",
        f"count_if({is_undecodable})",
        f"min(if({is_undecodable}, reason, NULL))",
        "min(concat(source, ': ', reason))",
        f"collect_set({values.NUMERIC_DATE_SQL})" if needs_order else "array()",
    )
    rows = frame.groupBy("columns").agg(*map(F.expr, aggregates)).collect()
    return [_RowGroup(*row[:-1]) for row in rows], [tuple(pair) for row in rows for pair in row[-1]]


def _check_groups(groups: list[_RowGroup], reader: FileReader, is_encoding_set: bool) -> None:
    """Raise InputError if `groups` show no well-formed record, a missing column or a wrong default encoding."""
    context, row_count = reader.context, sum(group.row_count for group in groups)
    undecodable_count = sum(group.undecodable_count for group in groups)
    if not is_encoding_set and undecodable_count > MAX_UNDECODABLE_FRACTION * row_count:
        raise InputError(min(group.decode_error for group in groups if group.decode_error))
    valid_groups = [group for group in groups if group.columns is not None]
    if not valid_groups:
        raise InputError((groups and groups[0].rejection) or f"{context.path} holds no records")
    columns = {name for group in valid_groups for name in (group.columns or "").split()}
    if context.schema.find_missing_columns(columns):
        names = dict.fromkeys(name for group in valid_groups for name in json.loads(group.names or "[]"))
        context.schema.check_required_columns(columns, names, context.path)


def _parse_original_column(frame: DataFrame) -> Any:
    """Return the JSON column `original` of `frame` as a struct, whose first fields are in the first record's order."""
    json_strings = frame.where("original IS NOT NULL").select("original")
    first_row = json_strings.first()
    first_names = list(json.loads(first_row[0])) if first_row else []
    return F.from_json("original", input_access.infer_json_schema(json_strings, first_names))
