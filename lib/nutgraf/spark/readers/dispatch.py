"""Resolution of an input path to its files and the reader for them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from nutgraf.errors import InputError, make_unknown_name_error
from nutgraf.formats import INPUT_FORMATS, find_format
from nutgraf.formats.files import get_format_name, select_data_paths
from nutgraf.formats.parsing import ParseContext, get_file_name
from nutgraf.schema.columns import InputSchema
from nutgraf.settings.reading import ReadOptions
from nutgraf.spark.readers.column_mapping import MappedRecords, map_typed_columns
from nutgraf.spark.readers.discovery import find_input_files
from nutgraf.spark.readers.parquet_files import read_parquet
from nutgraf.spark.readers.parsed_files import read_with_parsers
from nutgraf.spark.runtime.errors import translate_spark_error
from nutgraf.tasks.reading import FileReader


def read_records(
    spark: SparkSession,
    path: str | os.PathLike[str],
    options: ReadOptions,
    schema: InputSchema,
    keep_original_columns: bool = False,
) -> MappedRecords:
    """Return the records at `path` (a file, directory, glob or `table:NAME`), read with `options`, mapped to `schema`.

    `keep_original_columns` adds the struct `original`. Raises InputError if the input is missing or unreadable.
    """
    path, schema = os.fspath(path), schema.with_overrides(options.columns)
    if options.input_format not in (None, *INPUT_FORMATS):
        raise make_unknown_name_error("input format", str(options.input_format), INPUT_FORMATS)
    # `input_format` applies to the main input only; its references and queries often have another format.
    format_name = options.input_format if schema.name in ("articles", "summaries") else None
    with translate_read_errors(path):
        if path.startswith("table:"):
            table = spark.table(path.removeprefix("table:"))
            return map_typed_columns(table, schema, path, F.lit(path), keep_original_columns)
        files = find_input_files(spark, path, schema.name)
        if files is None:
            advice = " (for a catalog table, write table:NAME)" if re.fullmatch(r"\w+(\.\w+)*", path) else ""
            raise InputError(f"{path} does not exist{'' if find_format(path) else advice}")
        context = ParseContext(path, options.codec, schema, files.root, files.is_nutgraf_output)
        paths = select_data_paths(files.sizes, context, files.open_file, is_format_set=bool(format_name))
        if colon_path := next((file for file in paths if ":" in get_file_name(file).name), None):
            raise InputError(f"Spark cannot open {colon_path}, because its name contains a colon; rename it")
        records, first_format_name = None, format_name or get_format_name(paths[0])
        if first_format_name == "parquet" or (
            first_format_name == "text" and not format_name and files.read_bytes(paths[0], 4) == b"PAR1"
        ):
            records = read_parquet(files, paths, schema, keep_original_columns)
        if records is None:
            reader = FileReader(
                context, INPUT_FORMATS.get(format_name or ""), options.date_order, keep_original_columns
            )
            records = read_with_parsers(files, paths, reader, is_encoding_set=bool(options.encoding))
    if skipped_paths := files.sizes.keys() - paths:
        note = f"passed over {len(skipped_paths)} file(s) that hold no {schema.name}, such as {min(skipped_paths)}"
        return replace(records, notes=(note,))
    return records


@contextmanager
def translate_read_errors(path: str) -> Iterator[None]:
    """Convert a Spark exception in the `with` block to a one-line InputError that names `path` or a file under it."""
    try:
        yield
    except (Py4JJavaError, PySparkException) as error:
        cause = translate_spark_error(error)
        if isinstance(cause, InputError):
            raise cause from None
        file_match = re.search(r"while reading file (?:file:/*(?=/))?(\S+?)\.?\s", str(error))
        detail = str(cause).removeprefix("Spark failed: ")
        raise InputError(f"cannot read {file_match[1] if file_match else path}: {detail}") from None
