"""Executor functions from files, or pieces of files, to rows with canonical columns."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, NamedTuple

from nutgraf.formats.files import parse_file
from nutgraf.formats.json_records import parse_line
from nutgraf.formats.parsing import InputFormat, ParseContext, ParsedRecord, open_local_file
from nutgraf.formats.rows import Row, convert_records
from nutgraf.schema.dates import DateOrder

_MAX_SPOOLED_BYTES = 2**25  # in memory; the rest goes to a temporary file


class FileReader(NamedTuple):
    """The settings for reading one input. Each method yields the rows of `convert_records`, or raises InputError."""

    context: ParseContext
    input_format: InputFormat | None = None  # None to detect each file's
    date_order: DateOrder | None = None
    keep_original_columns: bool = False

    def read_stream(self, path: str, stream: BinaryIO) -> Iterator[Row]:
        """Read the seekable `stream`, the content of the file `path`."""
        context = self.context._replace(path=path)
        return self._convert_records(parse_file(stream, context, self.input_format), context)

    def read_local_files(self, rows: Iterable[Any]) -> Iterator[Row]:
        """Open and read the file of each of `rows`, which are (path,) tuples."""
        for (path,) in rows:
            with open_local_file(path) as stream:
                yield from self.read_stream(path, stream)

    def read_pieces(self, separator: bytes, rows: Iterable[Any]) -> Iterator[Row]:
        """Read the files of `rows`, which are (path, bytes) pairs in file order, with `separator` after each piece."""
        for path, pieces in groupby(rows, key=itemgetter(0)):
            with SpooledTemporaryFile(_MAX_SPOOLED_BYTES) as stream:
                byte_count = 0
                for _, data in pieces:
                    byte_count += stream.write(data + separator)
                if separator and byte_count % 2 and self.context.codec.startswith(("utf-16", "utf-32")):
                    stream.truncate(byte_count - 1)  # the file did not end with the separator's byte
                stream.seek(0)
                yield from self.read_stream(path, stream)  # type: ignore[arg-type]

    def read_json_lines(self, rows: Iterable[Any]) -> Iterator[Row]:
        """Read `rows`, which are (path, bytes) pairs, each a line of a UTF-8 JSON Lines file."""
        for path, lines in groupby(rows, key=itemgetter(0)):
            context = self.context._replace(path=path)
            records = (parse_line(data.decode(errors="surrogateescape"), path, context) for _, data in lines)
            yield from self._convert_records(chain.from_iterable(records), context)

    def _convert_records(self, records: Iterable[ParsedRecord], context: ParseContext) -> Iterator[Row]:
        return convert_records(records, context, self.date_order, self.keep_original_columns)
