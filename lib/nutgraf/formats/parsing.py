"""The types and path functions that all parsers share."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, BinaryIO, NamedTuple

from nutgraf.errors import InputError
from nutgraf.schema.columns import ARTICLES, InputSchema
from nutgraf.schema.rejections import format_decode_error

COMPRESSION_SUFFIX = re.compile(r"\.(gz|bz2|xz|deflate|snappy|lz4|zst|zstd)$", re.I)
MAX_DOCUMENT_BYTES = 300_000_000  # of a file that is parsed whole, and of one line or row of any other
HEAD_BYTES = 65_536


class ParsedRecord(NamedTuple):
    """One record of a file: its `fields` by the file's own column names, or the `reason` for rejecting it."""

    fields: Mapping[str, Any] = {}
    source: str | None = None  # such as "PATH:LINE"; None stands for the file's path
    raw_text: str | None = None  # stored with a rejected record
    reason: str | None = None
    has_null_markers: bool = False  # the format has no null, so that a cell such as NULL stands for one


class ParseContext(NamedTuple):
    """What a parser knows about its stream."""

    path: str
    codec: str = "utf-8"
    schema: InputSchema = ARTICLES
    root: str | None = None  # the input directory that contains `path`; None for a file that is named on its own
    is_nutgraf_output: bool = False

    def read_bytes(self, stream: BinaryIO) -> bytes:
        """Return all of `stream`. Raises InputError if that is more than MAX_DOCUMENT_BYTES."""
        chunks, byte_count = [], 0
        while chunk := stream.read(2**20):
            chunks.append(chunk)
            byte_count += len(chunk)
            self.check_size(byte_count)
        return b"".join(chunks)

    def read_text(self, stream: BinaryIO) -> str:
        """Return `read_bytes(stream)` decoded with `codec`, without a byte order mark. Raises UnicodeError."""
        return self.read_bytes(stream).decode(self.codec).removeprefix("\ufeff")

    def iterate_lines(self, stream: BinaryIO) -> Iterator[str]:
        """Yield the lines of `stream` from its start, with their ends. An undecodable byte becomes a lone surrogate.

        Raises InputError for a line that is longer than MAX_DOCUMENT_BYTES.
        """
        stream.seek(0)
        reader = io.TextIOWrapper(stream, self.codec, "surrogateescape", newline="")
        try:
            while line := reader.readline(MAX_DOCUMENT_BYTES + 1):
                self.check_size(len(line))
                yield line
        finally:
            if not reader.closed:
                reader.detach()  # otherwise it would close `stream`

    def decode_head(self, head: bytes) -> str:
        """Return `head`, the first bytes of a file, as text for recognizing the format, without leading space."""
        return head.decode(self.codec, "replace").lstrip("\ufeff \t\r\n")

    def check_size(self, byte_count: int) -> None:
        """Raise InputError if `byte_count`, the size of something that cannot be split, is over the limit."""
        if byte_count > MAX_DOCUMENT_BYTES:
            raise InputError(
                f"{self.path} cannot be split, and is over the limit of {MAX_DOCUMENT_BYTES // 10**6} MB; "
                "divide it into smaller files, or save it as JSON Lines"
            )

    def reject_undecodable(self, raw_text: str | None = None, source: str | None = None) -> ParsedRecord:
        """Return the rejected record for `raw_text` at `source`, which has bytes that are not valid in `codec`."""
        return ParsedRecord({}, source, raw_text, format_decode_error(self.path, self.codec))


type Parser = Callable[[BinaryIO, ParseContext], Iterable[ParsedRecord]]


class InputFormat(NamedTuple):
    """A registry entry. `suffixes` are in lower case with a leading dot; `parse` receives seekable, decompressed bytes.

    `matches_head` recognizes the format by the first HEAD_BYTES of a file whose suffix is unknown or means text.
    """

    name: str
    suffixes: tuple[str, ...]
    parse: Parser
    matches_head: Callable[[bytes, ParseContext], bool] | None = None


def open_local_file(path: str) -> BinaryIO:
    """Return the local file `path`, opened for reading bytes. Raises InputError if it cannot be opened."""
    try:
        return open(path, "rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def has_surrogates(text: str) -> bool:
    """Return whether `text` has a lone surrogate, which UTF-8 cannot encode."""
    try:
        return not (text.isascii() or text.encode())
    except UnicodeError:
        return True


def get_file_name(path: str) -> PurePosixPath:
    """Return the last component of `path`, without a compression suffix."""
    return PurePosixPath(COMPRESSION_SUFFIX.sub("", path.rpartition("/")[2]))


def get_suffix(path: str) -> str:
    """Return the suffix of `path` in lower case, ignoring a compression suffix: ".csv" for "a.CSV.gz"."""
    return get_file_name(path).suffix.lower()


def get_subdirectory(root: str, path: str) -> str:
    """Return the directory of the file `path` relative to `root`, or "" if the file is directly in `root`."""
    return path.removeprefix(root).strip("/").rpartition("/")[0]
