"""Table writers. To add a format, write a module with `write_table(frame, uri)` and add its name to WRITERS."""

from importlib import import_module
from typing import TYPE_CHECKING

from nutgraf.errors import make_unknown_name_error

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyspark.sql import DataFrame

# Module names, not functions, so that `nutgraf --help` lists the formats without importing pyspark.
WRITERS = ("parquet", "jsonl", "csv")


def load_writer(table_format: str) -> Callable[[DataFrame, str], None]:
    """Return the function that writes a DataFrame to a URI in `table_format`. Raises InputError if it is unknown."""
    if table_format not in WRITERS:
        raise make_unknown_name_error("format", table_format, WRITERS)
    return import_module(f"{__name__}.{table_format}").write_table
