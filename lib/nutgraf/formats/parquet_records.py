"""Parquet parsing with PyArrow."""

from collections.abc import Iterator
from typing import BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats.parsing import ParseContext, ParsedRecord


def parse_parquet(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each row in the seekable `stream`. Raises InputError if it is not valid Parquet."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        rows = (row for batch in pq.ParquetFile(stream).iter_batches(256) for row in batch.to_pylist())
        for row_number, row in enumerate(rows, 1):
            yield ParsedRecord(row, f"{context.path}:{row_number}")
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise InputError(f"cannot read {context.path}: {error}") from None


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether `head` starts a Parquet file."""
    return head.startswith(b"PAR1")
