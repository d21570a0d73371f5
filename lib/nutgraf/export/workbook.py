"""An Excel workbook: a sheet of stories, and sheets of sentences with a hyperlink each."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import batched
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from nutgraf.errors import InputError
from nutgraf.export.edition import Edition
from nutgraf.export.rows import SENTENCE_COLUMNS, generate_sentence_rows, generate_story_rows, list_story_columns

# Excel's limits.
MAX_ROWS = 1_048_575
MAX_LINKS_PER_SHEET = 65_530
_MAX_CELL_LENGTH = 32_767
_MAX_LINK_LENGTH = 2079
_FIRST_DATE = date(1900, 3, 1)

_DEFAULT_WIDTH = 12
_COLUMN_WIDTHS = {"rank": 7, "headline": 40, "outlets": 28, "outlet": 22, "section": 16, "cluster_id": 24}
_COLUMN_WIDTHS |= dict.fromkeys(("summary", "update_summary", "sentence"), 90)
_COLUMN_WIDTHS |= dict.fromkeys(("links", "update_links", "link"), 60)
_STYLES: dict[str, dict[str, Any]] = {
    "header": {"bold": True, "bottom": 1, "bg_color": "#F2EFE8"},
    "text": {"text_wrap": True, "num_format": "@"},  # editing such a cell does not turn it into a formula
    "long_text": {"text_wrap": True},  # Excel can show a cell of format "@" and over 255 characters as ###
    "number": {"align": "left"},
    "date": {"num_format": "yyyy-mm-dd", "align": "left"},
    "link": {"font_color": "#0563C1", "underline": 1},
}


def write_edition(edition: Edition, file: Path) -> None:
    """Write `edition` to `file` as an Excel workbook. Raises InputError if it has more rows than a sheet holds."""
    row_count = sum(len(story.timeline) or 1 for story in edition.stories)
    if row_count > MAX_ROWS:
        raise InputError(f"{row_count:,} rows are past Excel's limit of {MAX_ROWS:,}; give `top`, or export to .csv")
    with file.open("wb") as stream, Workbook(stream) as workbook:
        workbook.set_properties({"title": edition.format_title()})
        styles = {name: workbook.add_format({"valign": "top", **style}) for name, style in _STYLES.items()}
        sheet = workbook.add_worksheet("Timelines" if edition.job == "timeline" else "Stories")
        _write_sheet(sheet, list_story_columns(edition), generate_story_rows(edition), styles)
        for number, rows in enumerate(batched(generate_sentence_rows(edition), MAX_LINKS_PER_SHEET, strict=False), 1):
            sheet = workbook.add_worksheet("Sentences" if number == 1 else f"Sentences {number}")
            _write_sheet(sheet, SENTENCE_COLUMNS, rows, styles)


def _write_sheet(sheet: Any, columns: Sequence[str], rows: Iterable[Mapping[str, Any]], styles: Mapping) -> None:
    """Write the `columns` of `rows` to `sheet` under a fixed header. `styles` is keyed like _STYLES."""
    for column_index, name in enumerate(columns):
        sheet.set_column(column_index, column_index, _COLUMN_WIDTHS.get(name, _DEFAULT_WIDTH))
        sheet.write_string(0, column_index, name, styles["header"])
    row_index = 0
    for row_index, row in enumerate(rows, 1):
        for column_index, name in enumerate(columns):
            _write_cell(sheet, (row_index, column_index), row[name], name == "link", styles)
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, row_index, len(columns) - 1)


def _write_cell(sheet: Any, position: tuple[int, int], value: Any, is_link: bool, styles: Mapping) -> None:
    """Write `value` to `sheet` at (row, column) `position` with its own type, so that no string becomes a formula.

    `position` is 0-based. None and "" write nothing, and overlong text is truncated. If `is_link`, a string of at most
    _MAX_LINK_LENGTH characters becomes a hyperlink.
    """
    if isinstance(value, int | float):
        sheet.write_number(*position, value, styles["number"])
    elif isinstance(value, date) and value >= _FIRST_DATE:
        sheet.write_datetime(*position, value, styles["date"])
    elif value and is_link and len(value) <= _MAX_LINK_LENGTH:
        sheet.write_url(*position, value, styles["link"], value)
    elif value:
        text = str(value)
        if len(units := text.encode("utf-16-le")) > 2 * _MAX_CELL_LENGTH:
            text = units[: 2 * _MAX_CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…"
        sheet.write_string(*position, text, styles["text" if len(text) <= 255 else "long_text"])
