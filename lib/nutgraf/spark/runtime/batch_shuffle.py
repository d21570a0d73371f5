"""Aggregation of Arrow tables that cross the shuffle as serialized batches, so that Spark pays no cost per row."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.corpus.count_tables import concatenate_counts
from nutgraf.numeric.arrays import HashArray, IntArray
from nutgraf.numeric.arrow import coalesce_batches, find_run_offsets, iterate_rows
from nutgraf.spark.runtime.udf import map_batches

SERIALIZED_BATCH = "kind string, bucket int, payload binary"
type Reducer = Callable[[int, Iterator[pa.Table]], Iterable[pa.RecordBatch]]

_MAX_BUCKETS = 2048  # every task sends a payload to every bucket
_MAX_PAYLOAD_ROWS = 16_384


def choose_bucket_count(task_count: int) -> int:
    """Return 8 buckets for each of `task_count` tasks, at most _MAX_BUCKETS, so that the load is even."""
    return min(8 * task_count, _MAX_BUCKETS)


def serialize_by_key(kind: str, table: pa.Table, bucket_count: int) -> pa.RecordBatch:
    """Return `table` as SERIALIZED_BATCH rows of that `kind`, hashed by column `key` into `bucket_count` buckets."""
    buckets = (table["key"].to_numpy().view(np.uint64) >> 48).astype(np.uint16) % bucket_count
    order = buckets.argsort(kind="stable")
    return _serialize_runs(kind, table.take(order), buckets[order])


def serialize_table(kind: str, table: pa.Table, bucket: int = 0) -> pa.RecordBatch:
    """Return `table` as SERIALIZED_BATCH rows of that `kind`, all in one `bucket`."""
    return _serialize_runs(kind, table, np.full(len(table), bucket))


def reduce_buckets(serialized: DataFrame, task_count: int, reducers: Mapping[str, Reducer], schema: str) -> DataFrame:
    """Shuffle `serialized` into `task_count` tasks, and return what `reducers[kind](bucket, tables)` yields.

    The result has the DDL `schema`. Rows of a kind with no reducer pass through, still serialized.
    """
    shuffled = serialized.repartition(task_count, "bucket").sortWithinPartitions("kind", "bucket")
    return map_batches(shuffled, partial(_apply_reducers, reducers), schema)


def deserialize_rows(serialized: DataFrame, kind: str, schema: str) -> DataFrame:
    """Return the rows, of the DDL `schema`, in the payloads of `serialized` that have that `kind`."""
    return map_batches(serialized.where(F.col("kind") == kind).select("payload"), _deserialize_batches, schema)


def collect_tables(serialized: DataFrame) -> list[pa.Table]:
    """Return the table in each payload of `serialized`, on the driver."""
    return [_read_payload(row.payload) for row in serialized.select("payload").collect()]


def collect_top_k(counts: DataFrame, k: int) -> tuple[HashArray, IntArray]:
    """Return the `key` and `documents` columns of the `k` rows of `counts` with the most documents, on the driver."""
    top_rows = counts.orderBy(F.desc("documents"), "key").limit(k)
    return concatenate_counts(collect_tables(map_batches(top_rows, _serialize_batches, SERIALIZED_BATCH)))


def _serialize_runs(kind: str, table: pa.Table, buckets: IntArray) -> pa.RecordBatch:
    """Return `table` as SERIALIZED_BATCH rows of that `kind`; `buckets` is the sorted bucket of each row."""
    offsets = find_run_offsets(buckets, _MAX_PAYLOAD_ROWS)
    payloads = [_write_payload(table.slice(start, end - start)) for start, end in pairwise(offsets)]
    columns = [pa.repeat(kind, len(payloads)), buckets[offsets[:-1]].astype(np.int32), pa.array(payloads, pa.binary())]
    return pa.record_batch(columns, ["kind", "bucket", "payload"])


def _write_payload(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def _read_payload(payload: bytes) -> pa.Table:
    return pa.ipc.open_stream(payload).read_all()


def _apply_reducers(reducers: Mapping[str, Reducer], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Yield the result of `reducers[kind]` for each kind and bucket of the sorted SERIALIZED_BATCH `batches`.

    Rows of a kind with no reducer are yielded still serialized.
    """
    for (kind, bucket), rows in groupby(iterate_rows(batches), key=itemgetter(0, 1)):
        tables = (_read_payload(payload) for *_, payload in rows)
        if kind in reducers:
            yield from reducers[kind](bucket, tables)
        else:
            yield from (serialize_table(kind, table, bucket) for table in tables)


def _deserialize_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for (payload,) in iterate_rows(batches):
        yield from _read_payload(payload).to_batches()


def _serialize_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    return (serialize_table("", table.combine_chunks()) for table in coalesce_batches(batches))
