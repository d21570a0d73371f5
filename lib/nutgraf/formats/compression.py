"""Streaming decompression, with a limit on the expanded size."""

import io
import re
import zlib
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, BinaryIO

from nutgraf.errors import InputError

# A file may expand to the larger of these. News text expands by a factor of 3 to 20.
MAX_EXPANSION_FACTOR = 200
MIN_EXPANSION_LIMIT = 300_000_000

_MODULES_BY_MAGIC = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2",
    rb"\xfd7zXZ\x00": "lzma",
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": "compression.zstd",
}
_MAX_ZSTD_WINDOW_LOG = 31  # as written by `zstd --long=31`


def decompress_stream(stream: BinaryIO, path: str) -> BinaryIO:
    """Return the seekable `stream` of the file `path`, decompressed if it is gzip, bzip2, xz or Zstandard.

    Reading the result raises InputError if the data is damaged or truncated, or expands past the limit.
    """
    magic = stream.read(10)
    stream.seek(0)
    module_name = next((name for pattern, name in _MODULES_BY_MAGIC.items() if re.match(pattern, magic)), None)
    if module_name is None:
        return stream
    max_bytes = get_expansion_limit(stream)
    module = import_module(module_name)
    open_stream: Callable[..., BinaryIO] = module.open
    if module_name == "compression.zstd":
        open_stream = partial(open_stream, options={module.DecompressionParameter.window_log_max: _MAX_ZSTD_WINDOW_LOG})
    return guard_stream(open_stream(stream), path, max_bytes)


def get_expansion_limit(stream: BinaryIO) -> int:
    """Return the largest size in bytes to which the seekable, compressed `stream` may expand, and rewind it.

    A result of `guard_stream` gives its own limit, and is not rewound.
    """
    if isinstance(raw := getattr(stream, "raw", None), _GuardedReader):
        return raw.max_bytes  # nested compression does not multiply the factor
    byte_count = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return max(MIN_EXPANSION_LIMIT, MAX_EXPANSION_FACTOR * byte_count)


def make_expansion_error(path: str, max_bytes: int) -> InputError:
    """Return the error for the file `path`, which expands to more than `max_bytes`."""
    return InputError(f"{path} expands past its limit of {max_bytes // 10**6:,} MB; if that is right, unpack it first")


def guard_stream(stream: Any, path: str, max_bytes: int) -> BinaryIO:
    """Return the decompressor `stream`, raising InputError on `path` for its errors and past `max_bytes`."""
    return io.BufferedReader(_GuardedReader(stream, path, max_bytes), 2**16)


class _GuardedReader(io.RawIOBase):
    """See `guard_stream`. A parser could otherwise take the EOFError of a truncated file for its regular end."""

    def __init__(self, stream: Any, path: str, max_bytes: int) -> None:
        self._stream, self._path, self.max_bytes = stream, path, max_bytes

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            while self.read(2**20):  # the decompressor would do the same, without the limit
                pass
        return self._call_guarded(self._stream.seek, offset, whence)

    def readinto(self, buffer: Any) -> int:
        return self._call_guarded(self._stream.readinto, buffer)

    def _call_guarded(self, method: Callable[..., int], *arguments: Any) -> int:
        """Return `method(*arguments)`. Raises InputError for damaged data, or a position past `max_bytes`."""
        from compression.zstd import ZstdError
        from lzma import LZMAError
        from zipfile import BadZipFile

        try:
            result = method(*arguments)
        except (EOFError, OSError, zlib.error, LZMAError, ZstdError, BadZipFile) as error:
            raise InputError(f"{self._path} is damaged or truncated after {self.tell():,} bytes: {error}") from None
        if self.tell() > self.max_bytes:
            raise make_expansion_error(self._path, self.max_bytes)
        return result
