"""Reading of a finished output directory, of any table format and format version, without Spark."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from nutgraf.errors import InputError
from nutgraf.schema.arrow_types import parse_schema
from nutgraf.schema.tables import CSV_FORMULA, FORMAT_VERSION, RUN_FILE

type OutputPath = Any  # a `pathlib.Path`, or a `HadoopPath` for a remote directory

_MAX_BLOCK_BYTES = 2**30
_ROWS_PER_BATCH = 1024


def read_run(output_directory: OutputPath) -> dict[str, Any]:
    """Return the content of run.json in `output_directory`. Raises InputError unless that holds a finished run."""
    return read_versioned_json(output_directory / RUN_FILE, FORMAT_VERSION)


def read_versioned_json(path: OutputPath, max_version: int) -> dict[str, Any]:
    """Return the JSON object in the file `path`.

    Raises InputError if the file is missing or damaged, or if its `format_version` is not between 1 and `max_version`.
    """
    if not path.exists():
        raise InputError(f"there is no {path}; name the output directory of a finished job, such as `summarize`")
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); run the job again") from None
    if not isinstance(content, dict) or content.get("format_version") not in range(1, max_version + 1):
        raise InputError(
            f"{path} is not in format {max_version} or earlier; use the nutgraf that wrote it, or run the job again"
        )
    return content


def read_table(output_directory: OutputPath, table_name: str, ddl: str) -> pa.Table:
    """Return the table `table_name` of the finished run in `output_directory`, with the columns of the Spark `ddl`.

    A column or struct field that the table lacks, as in an earlier format version, is null. Raises InputError if the
    run has no such table, or if the table is damaged.
    """
    return pa.concat_tables([parse_schema(ddl).empty_table(), *iterate_table_parts(output_directory, table_name, ddl)])


def iterate_table_parts(output_directory: OutputPath, table_name: str, ddl: str) -> Iterator[pa.Table]:
    """Yield the rows of `read_table` for the same arguments one file at a time, which bounds memory."""
    run, schema = read_run(output_directory), parse_schema(ddl)
    for file in list_table_files(output_directory, table_name):
        try:
            if data := file.read_bytes():
                yield _conform_table(_PARSERS[run["format"]](data, schema), schema)
        except (pa.ArrowException, OSError, KeyError, ValueError) as error:
            raise InputError(f"cannot read {file} ({str(error)[:200]}); run the job again") from None


def list_table_files(output_directory: OutputPath, table_name: str) -> list[OutputPath]:
    """Return the `part-` files of `table_name` in `output_directory`, sorted. Raises InputError if it has none."""
    run = read_run(output_directory)
    if table_name not in run.get("files", ()):
        raise InputError(f"{output_directory} is an output of `{run.get('job')}`, which has no {table_name} table")
    directory = output_directory / table_name
    children = directory.glob("*") if isinstance(directory, Path) else directory.list_children()
    files = sorted((child for child in children if child.name.startswith("part-")), key=lambda file: file.name)
    if not files:
        raise InputError(f"{directory} is missing or has no files; run the job again")
    return files


def iterate_table_rows(output_directory: OutputPath, table_name: str, ddl: str) -> Iterator[dict[str, Any]]:
    """Yield each row of `read_table` for the same arguments as a dictionary."""
    for part in iterate_table_parts(output_directory, table_name, ddl):
        for batch in part.to_batches(_ROWS_PER_BATCH):
            yield from batch.to_pylist()


def _conform_table(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return `table` with exactly the columns and types of `schema`; a missing column is null."""
    columns = [
        table[field.name].cast(field.type) if field.name in table.column_names else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def _parse_parquet(data: bytes, schema: pa.Schema) -> pa.Table:
    """Return the columns of `schema` that the Parquet file `data` has."""
    from pyarrow import parquet

    return parquet.ParquetFile(pa.BufferReader(data)).read(schema.names)


def _parse_json_lines(data: bytes, schema: pa.Schema) -> pa.Table:
    """Return the columns of `schema` from the JSON Lines file `data`. Arrow's own parser fails on a 1 MB record."""
    return pa.Table.from_pylist(list(map(json.loads, data.splitlines())), schema)


def _parse_csv(data: bytes, schema: pa.Schema) -> pa.Table:
    """Return the columns of `schema` from the CSV file `data`, with JSON cells parsed and formulas unescaped."""
    from pyarrow import compute, csv

    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(block_size=min(len(data), _MAX_BLOCK_BYTES)),
        csv.ParseOptions(newlines_in_values=True),
        csv.ConvertOptions(
            column_types=dict.fromkeys(schema.names, pa.string()),
            include_columns=schema.names,
            include_missing_columns=True,
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    columns = {}
    for field in schema:
        cells = table[field.name]
        if pa.types.is_nested(field.type):
            columns[field.name] = pa.array([cell and json.loads(cell) for cell in cells.to_pylist()], field.type)
        else:
            columns[field.name] = compute.replace_substring_regex(cells, f"^'({CSV_FORMULA})", r"\1")
    return pa.table(columns)


_PARSERS: Mapping[str, Any] = {"parquet": _parse_parquet, "jsonl": _parse_json_lines, "csv": _parse_csv}
