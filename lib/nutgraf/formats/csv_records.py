"""Strict, streaming CSV and TSV parsing. Invalid quoting that could merge or split rows is an error.

The `csv` module does not tell a quoted cell from an unquoted one, which the checks here depend on.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO, Literal, NamedTuple

from nutgraf.errors import InputError
from nutgraf.formats.parsing import HEAD_BYTES, ParseContext, ParsedRecord, has_surrogates
from nutgraf.formats.tables import MAX_HEADER_SEARCH_ROWS, Header, find_header_index, score_header
from nutgraf.schema.rejections import RejectionReason
from nutgraf.schema.tables import CSV_FORMULA

SEPARATORS = ",;\t|"
MAX_CELL_CHARACTERS = 100_000_000  # past this, a quoted cell is taken to be unclosed

type Quoting = Literal["doubled", "backslash", "none"]

_OPENING_QUOTE = re.compile(r'[ \ufeff]*+"')
_THROUGH_CLOSING_QUOTE = {
    "doubled": re.compile(r'(?:[^"]++|"")*+"'),
    "backslash": re.compile(r'(?:[^"\\]++|\\.)*+"', re.S),
}
_UNCLOSED_CELL = "a quoted cell is not closed; close it, and double each quotation mark inside it"
_UNOPENED_CELL = "a cell ends with a quotation mark that nothing opens; quote the cell, and double each mark inside it"


class _Row(NamedTuple):
    line_number: int
    raw_text: str
    cells: list[str]
    error: str | None = None


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether the first line of `head` names at least two columns of `context.schema`, under any separator."""
    lines = context.decode_head(head)[:2000].splitlines()[:1]
    rows = (row for separator in SEPARATORS for row in _split_rows(lines, separator, "doubled"))
    return any(score_header(row.cells, context.schema)[1] > 1 for row in rows)


def parse_csv(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each non-blank row below the header in `stream`.

    Raises UnicodeError if the header does not decode, and InputError if there is none, or for invalid quoting.
    """
    head = stream.read(4 * HEAD_BYTES).decode(context.codec, "replace")
    if not head.strip("\ufeff \t\r\n"):
        return
    if head.count("\0") > len(head) / 4:
        raise UnicodeError
    separator, header_row = _find_header(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", head), context)
    header, quoting = (
        Header(header_row.cells, context.schema, context.path),
        _detect_quoting(stream, separator, header_row, context),
    )
    is_padded = f"{separator} " in header_row.raw_text  # in other files a leading space is part of the text
    for row in _split_data_rows(stream, separator, quoting, header_row, context):
        source, raw_text, cells = f"{context.path}:{row.line_number}", row.raw_text.rstrip("\r\n"), row.cells
        if row.error == RejectionReason.UNESCAPED_QUOTE:
            yield ParsedRecord({}, source, raw_text, row.error)
        elif row.error:
            raise InputError(f"{source}: {row.error}")
        elif has_surrogates(raw_text):
            yield context.reject_undecodable(raw_text, source)
        else:
            if is_padded:
                cells = [cell.lstrip(" ") for cell in cells]
            if context.is_nutgraf_output:
                cells = [re.sub(f"^'(?={CSV_FORMULA})", "", cell) for cell in cells]
            if record := header.convert_row(cells, source, raw_text):
                yield record._replace(has_null_markers=False) if context.is_nutgraf_output else record


def _find_header(lines: list[str], context: ParseContext) -> tuple[str, _Row]:
    """Return the separator and the header row that name the most columns in `lines`, the start of a file.

    Raises InputError if that row holds data.
    """
    rows_by_separator = {
        separator: list(islice(_split_rows(lines, separator, "doubled"), MAX_HEADER_SEARCH_ROWS))
        for separator in SEPARATORS
    }

    def score_separator(separator: str) -> tuple[int, ...]:
        """Return the sort key of `separator`; it is highest for the one whose best row is most like a header."""
        rows = [row.cells for row in rows_by_separator[separator]]
        score = max(
            (*score_header(row, context.schema), len(row) > 1, -index, len(row)) for index, row in enumerate(rows)
        )
        # A header of one column shows no separator; then the correct one splits no row.
        return *score, -max(map(len, rows))

    separator = max(SEPARATORS, key=score_separator)
    rows = rows_by_separator[separator]
    return separator, rows[find_header_index([row.cells for row in rows], context.schema, context.path)]


def _detect_quoting(stream: BinaryIO, separator: str, header_row: _Row, context: ParseContext) -> Quoting:
    """Return the quoting under which all of `stream` has the fewest malformed rows; RFC 4180's in a tie.

    The others are Spark's, with a backslash before a quotation mark, and TSV without quoting.
    """
    may_be_unquoted = separator == "\t" and '"' not in header_row.raw_text
    has_backslash = False
    for line in context.iterate_lines(stream):
        has_backslash = has_backslash or '\\"' in line
        if may_be_unquoted and line.strip():
            may_be_unquoted = line.count("\t") == len(header_row.cells) - 1 or line == header_row.raw_text
    is_possible: dict[Quoting, bool] = {"doubled": True, "backslash": has_backslash, "none": may_be_unquoted}
    candidates = [quoting for quoting in is_possible if is_possible[quoting]]
    if len(candidates) == 1:
        return candidates[0]

    def count_malformed_rows(quoting: Quoting) -> int:
        rows = _split_data_rows(stream, separator, quoting, header_row, context)
        return sum(bool(row.error) or len(row.cells) != len(header_row.cells) for row in rows if row.raw_text.strip())

    return min(candidates, key=count_malformed_rows)


def _split_data_rows(
    stream: BinaryIO, separator: str, quoting: Quoting, header_row: _Row, context: ParseContext
) -> Iterator[_Row]:
    """Return the rows of `stream` below `header_row`."""
    line_count = header_row.line_number + len(re.findall(r"\r\n?|\n", header_row.raw_text.rstrip("\r\n")))
    return _split_rows(islice(context.iterate_lines(stream), line_count, None), separator, quoting, line_count)


def _split_rows(lines: Iterable[str], separator: str, quoting: Quoting, skipped_line_count: int = 0) -> Iterator[_Row]:
    """Yield the rows of `lines`, which follow `skipped_line_count` lines of their file."""
    line_iterator, line_number = iter(lines), skipped_line_count + 1
    for line in line_iterator:
        row_lines = [line]
        if quoting == "none" or '"' not in line:
            cells, error = line.rstrip("\r\n").split(separator), None
        else:
            cells, error = _split_quoted_row(row_lines, line_iterator, separator, quoting)
        yield _Row(line_number, "".join(row_lines), cells, error)
        line_number += len(row_lines)


def _split_quoted_row(
    row_lines: list[str], lines: Iterator[str], separator: str, quoting: Quoting
) -> tuple[list[str], str | None]:
    """Return the cells and the quoting error of the row that starts with `row_lines[0]`.

    The error is None for a well-formed row; otherwise the cells may be incomplete. The lines that it takes from `lines`
    are appended to `row_lines`.
    """
    cells: list[str] = []
    line, position, character_count = row_lines[0], 0, 0
    while True:
        if opening := _OPENING_QUOTE.match(line, position):
            parts, position = [], opening.end()
            while not (closing := _THROUGH_CLOSING_QUOTE[quoting].match(line, position)):
                parts.append(line[position:])
                line, position = next(lines, ""), 0
                character_count += len(line)
                if not line or character_count > MAX_CELL_CHARACTERS:
                    return cells, _UNCLOSED_CELL
                row_lines.append(line)
            cell, position = "".join(parts) + closing[0][:-1], closing.end()
            cells.append(cell.replace('""', '"') if quoting == "doubled" else re.sub(r'\\(["\\])', r"\1", cell))
            end = line.find(separator, position)
            if line[position : None if end < 0 else end].strip():
                is_complete_line = len(row_lines) == 1 and _has_balanced_quotes(line, separator)
                return cells, RejectionReason.UNESCAPED_QUOTE if is_complete_line else _UNCLOSED_CELL
        else:
            end = line.find(separator, position)
            cells.append(cell := line[position:].rstrip("\r\n") if end < 0 else line[position:end])
            if cell.endswith('"') and cell.count('"') % 2 and not cell[-2:-1].isdigit():  # but 12" is a length
                return cells, _UNOPENED_CELL
        if end < 0:
            return cells, None
        position = end + 1


def _has_balanced_quotes(line: str, separator: str) -> bool:
    """Return whether the quotation marks in `line` are paired and the last ends a cell, so that its row ends there."""
    remainder = line.rpartition('"')[2].lstrip(" ")
    return line.count('"') % 2 == 0 and remainder[:1] in ("", "\r", "\n", separator)
