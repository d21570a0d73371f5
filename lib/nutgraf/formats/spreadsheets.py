"""Excel workbooks. Every sheet that has the text column is read."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import Any, BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats import parsing
from nutgraf.formats.archives import open_zip
from nutgraf.formats.parsing import ParseContext, ParsedRecord
from nutgraf.formats.tables import MAX_HEADER_SEARCH_ROWS, Header, find_header_index, score_header
from nutgraf.schema.rejections import RejectionReason

MAX_CELL_COUNT = 30_000_000  # of the rectangle around a sheet's cells, which calamine allocates


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether `head` starts a workbook."""
    return head.startswith(b"PK\x03\x04") and bool(re.search(rb"xl/(workbook|worksheets|_rels)", head))


def parse_workbook(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each non-blank row below the header of each sheet in `stream`.

    A sheet with no text column gives one rejected record instead, if another sheet has one. A `source` is
    "PATH[SHEET]:ROW". Raises InputError if the workbook in `stream` is damaged or past a limit.
    """
    sheets = {name: rows for name, rows in _read_sheets(stream, context.path).items() if rows}
    heads = {name: [list(map(str, row)) for row in rows[:MAX_HEADER_SEARCH_ROWS]] for name, rows in sheets.items()}
    data_names = [name for name in sheets if any(score_header(row, context.schema)[0] for row in heads[name])]
    for name, rows in sheets.items():
        sheet_path = f"{context.path}[{name}]"
        if data_names and name not in data_names:
            yield ParsedRecord({}, sheet_path, name, RejectionReason.NO_TEXT_COLUMN_IN_SHEET)
            continue
        header_index = find_header_index(heads[name], context.schema, sheet_path)
        header = Header(heads[name][header_index], context.schema, sheet_path)
        for number, row in enumerate(rows[header_index + 1 :], header_index + 2):
            cells = list(map(_format_cell, row))
            if record := header.convert_row(cells, f"{sheet_path}:{number}", "\t".join(cells)):
                yield record


def _format_cell(value: Any) -> str:
    """Return the cell `value` as text. A spreadsheet stores every number as a float."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _read_sheets(stream: BinaryIO, path: str) -> dict[str, list[list[Any]]]:
    """Return the rows of each sheet of the workbook in `stream`, the file `path`, by sheet name."""
    from python_calamine import CalamineError, CalamineWorkbook

    with open_zip(stream, path, parsing.MAX_DOCUMENT_BYTES) as archive:
        for info in archive.infolist():
            if _count_cells(archive.read(info)) > MAX_CELL_COUNT:
                raise InputError(f"{path} has a sheet of more than {MAX_CELL_COUNT:,} cells; save it as CSV")
    stream.seek(0)
    try:
        with CalamineWorkbook.from_filelike(stream) as workbook:
            return {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in workbook.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"cannot read {path} as a workbook: {error}") from None


def _count_cells(xml: bytes) -> int:
    """Return the number of cells from A1 to the last row and column of the sheet `xml`. Positions may be implicit."""
    rows = re.split(rb"<(?:\w+:)?row\b", xml)[1:]
    row_numbers = map(int, re.findall(rb"\sr=[\"'][A-Za-z]{0,9}(\d{1,20})", xml))
    column_numbers = (
        reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)
        for letters in set(re.findall(rb"\sr=[\"']([A-Za-z]{1,9})\d", xml))
    )
    cell_counts = (len(re.findall(rb"<(?:\w+:)?c\b", row)) for row in rows)
    return max([len(rows), *row_numbers]) * max([*column_numbers, *cell_counts]) if rows else 0
