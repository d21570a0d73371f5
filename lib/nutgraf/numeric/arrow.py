"""Conversion between Arrow tables and flat arrays. An array is one binary value, which Spark does not parse."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from nutgraf.numeric.arrays import IntArray, RaggedArray

_MIN_TABLE_ROWS = 8192


def pack_ragged(values: NDArray[Any], offsets: IntArray) -> pa.Array:
    """Return an Arrow binary array with the bytes of each row of the ragged array (`values`, `offsets`)."""
    byte_offsets = pa.array(offsets.astype(np.int64) * values.itemsize).cast(pa.int32())
    data = pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, [None, byte_offsets.buffers()[1], data])


def unpack_ragged(column: pa.ChunkedArray, dtype: DTypeLike) -> RaggedArray:
    """Return the ragged array of `dtype` that `pack_ragged` encoded in `column`; a null is an empty row."""
    array = column.combine_chunks().cast(pa.binary())
    _, byte_offsets, data = array.buffers()
    offsets = np.frombuffer(byte_offsets, np.int32, len(array) + 1, 4 * array.offset).astype(np.int64)
    values = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]].copy().view(dtype)
    return RaggedArray(values, (offsets - offsets[0]) // values.itemsize)


def find_run_offsets(keys: NDArray[Any], max_run_length: int | None = None) -> IntArray:
    """Return the start index of each run of equal `keys`, followed by `len(keys)`.

    A run that is longer than `max_run_length` is split after every `max_run_length` keys.
    """
    is_start = np.ones(len(keys), np.bool_)
    is_start[1:] = keys[1:] != keys[:-1]
    if max_run_length:
        row_indices = np.arange(len(keys))
        is_start = (row_indices - np.maximum.accumulate(row_indices * is_start)) % max_run_length == 0
    return np.append(is_start.nonzero()[0], len(keys))


def iterate_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[Any, ...]]:
    """Yield each row of `batches` as a tuple of Python values in column order."""
    for batch in batches:
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def coalesce_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Yield the rows of `batches`, in order, in tables large enough to amortize the overhead of a NumPy call."""
    buffered_batches: list[pa.RecordBatch] = []
    row_count = 0
    for batch in batches:
        buffered_batches.append(batch)
        row_count += len(batch)
        if row_count >= _MIN_TABLE_ROWS:
            yield pa.Table.from_batches(buffered_batches)
            buffered_batches, row_count = [], 0
    if row_count:
        yield pa.Table.from_batches(buffered_batches)


def iterate_complete_runs(
    batches: Iterable[pa.RecordBatch], max_run_length: int | None = None
) -> Iterator[tuple[pa.Table, IntArray]]:
    """Yield (table, run offsets) pairs from `batches`, which are sorted by their `key` column.

    No run of equal keys spans two tables, so the runs do not depend on the batch boundaries. `max_run_length` splits
    long runs as in `find_run_offsets`.
    """
    last_run = None
    for table in coalesce_batches(batches):
        table = table if last_run is None else pa.concat_tables([last_run, table])
        offsets = find_run_offsets(table["key"].to_numpy(), max_run_length)
        last_run = table.slice(offsets[-2])
        if len(offsets) > 2:
            yield table.slice(0, offsets[-2]), offsets[:-1]
    if last_run is not None:
        yield last_run, np.array([0, len(last_run)])
