"""Parsing of JSON Lines, and of JSON documents: an array, consecutive values, or an object that wraps the records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats.json_layouts import find_records
from nutgraf.formats.parsing import ParseContext, ParsedRecord, has_surrogates
from nutgraf.schema.rejections import MAX_JSON_DEPTH, RejectionReason

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1e]*+")
_WHITESPACE = "\ufeff \t\r\n"
_KEY = re.compile(r'"([^"\n]{0,200})"\s*:')


class JsonFloat(float):
    """A JSON number whose string form is its literal in the file: the ids 1.10 and 1.1 differ."""

    def __init__(self, literal: str) -> None:
        self._literal = literal

    def __str__(self) -> str:
        return self._literal


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return the object of `pairs`. A repeated key gets its 1-based position as a suffix, so no value is lost."""
    if len(fields := dict(pairs)) < len(pairs):
        fields = {}
        for position, (key, value) in enumerate(pairs, 1):
            fields[f"{key}_{position}" if key in fields else key] = value
    return fields


_DECODER = json.JSONDecoder(strict=False, parse_float=JsonFloat, object_pairs_hook=_build_object)


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether `head` starts with a JSON object, or an array of objects."""
    return bool(re.match(r'(\[\s*)?\{\s*"', context.decode_head(head)))


def parse_json(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield the records of the JSON Lines or JSON document in `stream`.

    Raises UnicodeError or InputError if a document that may hold several records is invalid.
    """
    lines = ((number, line) for number, line in enumerate(context.iterate_lines(stream), 1) if line.strip(_WHITESPACE))
    first_lines = list(islice(lines, 2))
    if any("\0" in line[:4] for _, line in first_lines):
        raise UnicodeError
    if is_json_lines([line for _, line in first_lines]):
        for number, line in chain(first_lines, lines):
            yield from parse_line(line, f"{context.path}:{number}", context)
    else:
        lines.close()
        first_lines.clear()
        stream.seek(0)
        yield from _parse_document(context.read_text(stream), context)


def is_json_lines(first_lines: list[str]) -> bool:
    """Return whether a file whose first non-blank lines are `first_lines` has several lines, each a JSON value.

    The first two lines decide, and the first may be damaged or a comment. A file of one line gives False.
    """
    if len(first_lines) < 2:
        return False
    first, second = (line.strip(_WHITESPACE) for line in first_lines[:2])
    if _is_complete(first):
        return True
    if not first.startswith(("{", "[")):  # such as a comment
        return second not in ("{", "[")
    # The first line is damaged, or opens a document, whose records may have a line each.
    return (
        not (first.startswith("[") or first.endswith(("[", "{", ":", "},")))
        and second[0] == "{"
        and _is_complete(second)
    )


def parse_line(line: str, source: str, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield the records on `line`, which is at `source`, and one rejected record for any invalid remainder."""
    line, end = line.rstrip("\r\n"), 0
    if has_surrogates(line):
        yield context.reject_undecodable(line, source)
        return
    while (start := _skip_separators(line, end)) < len(line):
        try:
            value, end = _DECODER.raw_decode(line, start)
        except (ValueError, RecursionError) as error:
            reason = RejectionReason.NESTED_TOO_DEEPLY if isinstance(error, RecursionError) else None
            yield ParsedRecord({}, source, line[start:], reason or RejectionReason.NOT_JSON_OBJECT)
            return
        if line[end : end + 1] and not _is_followed_by_value(line, end):  # a stray brace ended the record early
            yield ParsedRecord({}, source, line[start:], RejectionReason.NOT_JSON_OBJECT)
            return
        yield from _convert_value(value, line[start:end], source, context, is_in_sequence=True)


def _parse_document(text: str, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield the records in `text`, a sequence of JSON values. Raises InputError, naming the position, if invalid.

    If the first value is invalid and `text` cannot hold several records, one rejected record is yielded instead.
    """
    end = start = 0
    line_number, is_in_array = 1, False
    while (next_start := _skip_separators(text, end)) < len(text):
        line_number += text.count("\n", start, next_start)
        start, source = next_start, f"{context.path}:{line_number}"
        if text[start] == ("]" if is_in_array else "["):  # an array is decoded one element at a time
            end, is_in_array = start + 1, not is_in_array
            continue
        is_first = not end
        try:
            value, end = _DECODER.raw_decode(text, start)
            if not _is_followed_by_value(text, end):
                raise json.JSONDecodeError("Expecting a record", text, _skip_separators(text, end))
        except (ValueError, RecursionError) as error:
            reason = RejectionReason.NESTED_TOO_DEEPLY if isinstance(error, RecursionError) else None
            if not is_first or _may_have_many_records(text, context):
                raise InputError(f"{context.path}: {reason or f'not valid JSON: {error}'}") from None
            yield ParsedRecord({}, source, text, reason or RejectionReason.INVALID_JSON)
            return
        is_in_sequence = not is_first or _skip_separators(text, end) < len(text)
        yield from _convert_value(value, text[start:end], source, context, is_in_sequence)
    if is_in_array:
        last_line_number = line_number + text.count("\n", start)
        raise InputError(f"{context.path}: not valid JSON: the array is not closed at line {last_line_number}")


def _convert_value(
    value: Any, raw_text: str, source: str, context: ParseContext, is_in_sequence: bool
) -> Iterator[ParsedRecord]:
    """Yield the records in `value`, which is `raw_text` decoded. See `find_records` for `is_in_sequence`.

    A value that is nested too deeply or is not an object gives a rejected record, except that a string is an article's
    text if `context.root` is None.
    """
    if _is_nested_too_deeply(value):
        yield ParsedRecord({}, source, raw_text, RejectionReason.NESTED_TOO_DEEPLY)
    elif isinstance(value, str) and context.root is None:
        yield ParsedRecord({"text": value}, source, raw_text)
    elif isinstance(value, list) and not any(isinstance(item, dict) for item in value):
        yield ParsedRecord({}, source, raw_text, RejectionReason.NOT_JSON_OBJECT)
    else:
        for item in find_records(value, context.schema, is_in_sequence):
            item_text = raw_text if item is value else json.dumps(item, ensure_ascii=False)
            if isinstance(item, dict):
                yield ParsedRecord(item, source, item_text)
            else:
                yield ParsedRecord({}, source, item_text, RejectionReason.NOT_JSON_OBJECT)


def _skip_separators(text: str, position: int) -> int:
    """Return the index in `text` after any separators between JSON values that start at `position`."""
    return _BETWEEN_VALUES.match(text, position).end()  # type: ignore[union-attr]


def _is_followed_by_value(text: str, end: int) -> bool:
    """Return whether `text` after `end`, where a value stops, can be another value and not the rest of an object."""
    position = _skip_separators(text, end)
    return text[position : position + 1] != "}" and not _KEY.match(text, position)


def _is_complete(line: str) -> bool:
    """Return whether `line` starts with a complete JSON value, or with one nested too deeply to decode."""
    try:
        return bool(_DECODER.raw_decode(line))
    except ValueError:
        return False
    except RecursionError:
        return True


def _is_nested_too_deeply(value: Any) -> bool:
    """Return whether the decoded JSON `value` has more than MAX_JSON_DEPTH levels of lists and objects."""
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        if not containers:
            return False
        level = list(chain.from_iterable(containers))
    return True


def _may_have_many_records(text: str, context: ParseContext) -> bool:
    """Return whether the invalid JSON `text` has a list of objects, or more than one key for a text."""
    text_name = context.schema.required[-1]
    keys = (match[1] for match in _KEY.finditer(text))
    text_keys = (key for key in keys if text_name in context.schema.find_candidates((key,)))
    return bool(re.search(r"\[\s*\{", text)) or len(list(islice(text_keys, 2))) > 1
