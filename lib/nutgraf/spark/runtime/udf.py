"""The one pandas UDF wrapper. Every executor function runs through `map_batches`."""

import gc
import os
import sys
import threading
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from itertools import batched
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

type BatchFunction = Callable[[Iterable[pa.RecordBatch]], Iterable[pa.RecordBatch]]
type RowFunction = Callable[[Iterator[Any]], Iterable[Mapping[str, Any]]]

_RESULT_ROWS_PER_BATCH = 1024
_INTERPRETER_LOCK = threading.RLock()


def map_batches(frame: DataFrame, function: BatchFunction, schema: str) -> DataFrame:
    """Apply `function` to each partition of `frame`, as a stream of Arrow record batches, in a pandas UDF.

    The columns of the batches that `function` yields bind by name to the DDL string `schema`. A `long` column of
    `frame` must hold no null, because pandas would convert it to floating point.
    """
    return _map_in_pandas(frame, partial(_apply_to_batches, function), schema)


def map_rows(frame: DataFrame, function: RowFunction, schema: str) -> DataFrame:
    """Apply `function` to each partition of `frame`, as a stream of named tuples, in a pandas UDF.

    `function` yields one mapping per result row. Its keys bind to the DDL string `schema`; a missing key is null.
    """
    return _map_in_pandas(frame, partial(_apply_to_rows, function, frame.columns), schema)


def get_partition_index() -> int:
    """Return the index of the partition that the calling executor function is processing."""
    return TaskContext.get().partitionId()  # type: ignore[union-attr]


@contextmanager
def select_worker_interpreter(spark: SparkSession) -> Iterator[None]:
    """Make the UDFs created in the block run on this interpreter, if `spark` is local and names no other.

    PySpark's default is the `python3` on PATH, which is another installation unless the virtual environment is active.
    """
    context = vars(spark).get("_sc")  # absent on Spark Connect
    if context is None or "PYSPARK_PYTHON" in os.environ or not context.master.startswith("local"):
        yield
        return
    with _INTERPRETER_LOCK:
        interpreter = context.pythonExec
        context.pythonExec = sys.executable if interpreter == "python3" else interpreter
        try:
            yield
        finally:
            context.pythonExec = interpreter


def _map_in_pandas(frame: DataFrame, adapter: Callable[..., Iterator[pd.DataFrame]], schema: str) -> DataFrame:
    """Return `frame` mapped to the DDL `schema` by `adapter`, which takes the Arrow output schema and the batches."""
    struct: Any = StructType.fromDDL(schema)
    udf = partial(_convert_input, adapter, to_arrow_schema(frame.schema), to_arrow_schema(struct))
    with select_worker_interpreter(frame.sparkSession):
        return frame.mapInPandas(udf, struct)


def _convert_input(
    adapter: Callable[..., Iterator[pd.DataFrame]],
    input_schema: pa.Schema,
    output_schema: pa.Schema,
    frames: Iterable[pd.DataFrame],
) -> Iterator[pd.DataFrame]:
    """Yield the result of `adapter(output_schema, batches)` for `frames` as Arrow batches of `input_schema`."""
    tables = (
        pa.table([pa.array(frame[field.name], field.type) for field in input_schema], input_schema.names)
        for frame in frames
    )
    yield from adapter(output_schema, (batch for table in tables for batch in table.to_batches()))
    _freeze_loaded_objects()


@cache
def _freeze_loaded_objects() -> None:
    """Exempt loaded objects from the collection that Spark runs after each task: numba's and NumPy's take 0.1 s."""
    gc.freeze()


def _apply_to_batches(
    function: BatchFunction, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pd.DataFrame]:
    """Yield each batch of `function(batches)` as a pandas frame with the columns of `schema`."""
    for batch in function(batches):
        yield pd.DataFrame({name: pd.arrays.ArrowExtensionArray(batch[name]) for name in schema.names}, copy=False)


def _apply_to_rows(
    function: RowFunction, column_names: list[str], schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pd.DataFrame]:
    """Yield the mappings that `function` yields for the rows of `batches`, as pandas frames of `schema`.

    An input row is a named tuple of `column_names`. Raises KeyError for a result key that is not in `schema`.
    """
    row_type = namedtuple("Row", column_names, rename=True)  # type: ignore[misc]
    rows = (
        row_type._make(values)
        for batch in batches
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True)
    )
    for results in batched(function(rows), _RESULT_ROWS_PER_BATCH, strict=False):
        if unknown_names := set().union(*results) - set(schema.names):
            raise KeyError(f"the result columns {sorted(unknown_names)} are not in the schema {schema.names}")
        columns = {field.name: _make_column([row.get(field.name) for row in results], field.type) for field in schema}
        yield pd.DataFrame(columns, copy=False)


def _make_column(values: list[Any], arrow_type: pa.DataType) -> Any:
    """Return `values` as a pandas column: Arrow-backed, or of Python objects if `arrow_type` is nested."""
    if pa.types.is_nested(arrow_type):  # PySpark converts a nested column value by value, from Python objects
        return pd.Series(values, dtype=object)
    return pd.arrays.ArrowExtensionArray(pa.array(values, arrow_type))
