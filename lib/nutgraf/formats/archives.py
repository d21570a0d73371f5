"""ZIP archives, which are read like a directory."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats.compression import get_expansion_limit, guard_stream, make_expansion_error
from nutgraf.formats.parsing import ParseContext, ParsedRecord
from nutgraf.schema.rejections import RejectionReason

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_MEMBER_COUNT = 1_000_000
_HIDDEN_MEMBER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|_SUCCESS$)")
_DOCUMENT_SUFFIX = re.compile(r"\.(pdf|docx?|rtf|od[ts]|xls[xm]?|zip)(\.\w{2,3})?$", re.I)
_MEMBER_SEPARATOR = "!/"  # between an archive's path and a member's, as in a jar: URL


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether `head` starts a ZIP archive."""
    return head.startswith(b"PK\x03\x04")


def parse_zip(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield the records of the data files in the archive `stream`, and a rejected one for each other document.

    Raises InputError if the archive is damaged, encrypted, inside another, past a limit, or has no data file or mixed
    formats.
    """
    from nutgraf.formats.files import parse_file, select_data_paths  # that module imports the registry

    if _MEMBER_SEPARATOR in context.path:
        raise InputError(f"{context.path} is an archive inside an archive; unpack the outer one")
    with open_zip(stream, context.path) as archive:
        prefix, max_bytes = context.path + _MEMBER_SEPARATOR, get_expansion_limit(stream)
        members = [info for info in archive.infolist() if not (info.is_dir() or _HIDDEN_MEMBER.search(info.filename))]
        if not members:
            raise InputError(f"{context.path} is an empty archive")

        def open_member(member: Any, path: str) -> BinaryIO:
            return guard_stream(archive.open(member), path, max_bytes)

        all_paths = sorted(prefix + info.filename for info in members)
        paths = set(select_data_paths(all_paths, context, lambda path: open_member(path.removeprefix(prefix), path)))
        # A directory that contains every member is the archive's own name, and not a cluster.
        root = context.root and posixpath.commonprefix(list(paths)).rpartition("/")[0]
        for info in members:
            if (path := prefix + info.filename) in paths:
                yield from parse_file(open_member(info, path), context._replace(path=path, root=root))
            elif _DOCUMENT_SUFFIX.search(path):
                yield ParsedRecord(source=path, reason=RejectionReason.UNREAD_MEMBER)


@contextmanager
def open_zip(stream: BinaryIO, path: str, max_bytes: int | None = None) -> Iterator[ZipFile]:
    """Yield the ZIP archive in `stream`, the file `path`.

    Raises InputError if it is damaged or encrypted, or expands past `max_bytes` (default: `get_expansion_limit`).
    """
    import zipfile
    import zlib
    from compression.zstd import ZstdError
    from lzma import LZMAError

    max_bytes = max_bytes or get_expansion_limit(stream)
    try:
        with zipfile.ZipFile(stream) as archive:
            if sum(info.file_size for info in archive.infolist()) > max_bytes:
                raise make_expansion_error(path, max_bytes)
            if len(archive.infolist()) > MAX_MEMBER_COUNT:
                raise InputError(f"{path} has more than {MAX_MEMBER_COUNT:,} files; unpack it first")
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LZMAError, ZstdError, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot read {path} as a ZIP archive: {error}") from None
