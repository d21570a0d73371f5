"""The path from files to records: which files hold data, their decompression, and the parser of each."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats import INPUT_FORMATS, find_format, nist
from nutgraf.formats.compression import decompress_stream
from nutgraf.formats.parsing import HEAD_BYTES, InputFormat, ParseContext, ParsedRecord, get_file_name, get_suffix
from nutgraf.schema.rejections import format_decode_error

# Documentation, operating system metadata, editors' backups and locks, commit markers, and Nexis Uni's index.
_IGNORED_NAME = re.compile(
    r"/(readme|licen[cs]e)(\.\w+)?$|/(thumbs\.db|desktop\.ini)$|~$|/~\$[^/]*$|/_(started|committed)_[^/]*$"
    r"|_doclist\.docx$",
    re.I,
)
# Web page resources and office documents. Ignored unless a format in INPUT_FORMATS has the suffix.
_IGNORED_SUFFIX = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|svg|ico|css|js|woff2?|ttf|mp[34]|pdf|doc|rtf|odt|xls|ods|dtd|bak|py|sh)"
    r"(\.gz|\.bz2|\.xz|\.zst)?$",
    re.I,
)
# Archives and tables with no parser. Skipping one could lose any number of records.
_UNSUPPORTED_SUFFIXES = (".tar", ".tgz", ".7z", ".rar", ".orc", ".avro")
# Often kept beside the data as notes, so beside another format they count only if they hold a record.
_SECONDARY_FORMATS = {"xlsx", "zip", "nexis"}


def select_data_paths(
    paths: Collection[str], context: ParseContext, open_file: Callable[[str], BinaryIO], is_format_set: bool = False
) -> list[str]:
    """Return those of `paths`, the files of the input `context.path`, that hold records of `context.schema`.

    `open_file` returns the seekable content of a path whose name does not show that. Raises InputError if there is no
    such file or, unless `is_format_set`, if their formats differ or one is unsupported.
    """
    # A browser saves a page's resources, including other pages, in a directory named after the page.
    resource_directories = {f"{path.rpartition('.')[0]}_files" for path in paths}
    format_names = {
        path: get_format_name(path)
        for path in paths
        if not _IGNORED_NAME.search(path)
        and not (_IGNORED_SUFFIX.search(path) and not find_format(path))
        and path.rpartition("/")[0] not in resource_directories
    }
    unsupported_paths = [path for path in format_names if _is_unsupported(path) and not is_format_set]
    if unsupported_paths or not format_names:
        raise InputError(
            f"cannot read {min(unsupported_paths or paths)}; save it as CSV, JSON Lines, Parquet or text, unpacked"
            + (", or exclude it with a glob" if unsupported_paths and len(format_names) > 1 else "")
        )
    format_names = {path: name for path, name in format_names.items() if not _is_unsupported(path)} or format_names
    names = set(format_names.values()) - _SECONDARY_FORMATS or set(format_names.values())
    for path, name in format_names.items():
        if name not in names and not is_format_set and _has_usable_record(context._replace(path=path), open_file):
            names.add(name)
    data_paths = [path for path, name in format_names.items() if name in names]
    if len(names) > 1 and names != {"feed", "text"} and not is_format_set:  # a feed's suffix is often .xml
        first, second, *_ = sorted({format_names[path]: path for path in reversed(data_paths)}.values())
        raise InputError(
            f"{context.path} holds files of different formats, such as {first} and {second}; "
            f"choose with a glob, such as '{first.rpartition('/')[0]}/*{get_file_name(first).suffix}'"
        )
    return nist.select_schema_paths(data_paths, context.schema.name) if names == {"text"} else data_paths


def _is_unsupported(path: str) -> bool:
    """Return whether `path` has one of _UNSUPPORTED_SUFFIXES for which no format is registered."""
    return get_suffix(path) in _UNSUPPORTED_SUFFIXES and not find_format(path)


def _has_usable_record(context: ParseContext, open_file: Callable[[str], BinaryIO]) -> bool:
    """Return whether the file `context.path`, which `open_file` opens, has a record with a text."""
    with open_file(context.path) as stream, suppress(InputError):
        rows = (context.schema.extract_values(record.fields) for record in parse_file(stream, context))
        return any(row.get(context.schema.required[-1]) for row in rows)
    return False


def get_format_name(path: str) -> str:
    """Return the name of the format that the suffix of `path` shows; "text" for an unknown suffix."""
    return (find_format(path) or INPUT_FORMATS["text"]).name


def detect_format(head: bytes, context: ParseContext) -> InputFormat:
    """Return the format of the file `context.path` by its suffix or, if that is unknown or text, by its `head`."""
    input_format = INPUT_FORMATS[get_format_name(context.path)]
    if input_format.name != "text":
        return input_format
    matches = (entry for entry in INPUT_FORMATS.values() if entry.matches_head and entry.matches_head(head, context))
    return next(matches, input_format)


def parse_file(
    stream: BinaryIO, context: ParseContext, input_format: InputFormat | None = None
) -> Iterator[ParsedRecord]:
    """Yield the records in the seekable, possibly compressed `stream`, in `input_format` or else the detected one.

    Raises InputError, naming `context.path`, if the file is malformed in a way that could lose records uncounted.
    """
    stream = decompress_stream(stream, context.path)
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    input_format = input_format or detect_format(head, context)
    try:
        for record in input_format.parse(stream, context):
            yield record if record.source else record._replace(source=context.path)
    except UnicodeError:
        raise InputError(format_decode_error(context.path, context.codec)) from None
