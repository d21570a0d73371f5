"""CSV that a spreadsheet opens as UTF-8 text, with no cell evaluated as a formula."""

import csv
import re
from pathlib import Path
from typing import Any

from nutgraf.export.edition import Edition
from nutgraf.export.rows import generate_story_rows, list_story_columns
from nutgraf.schema.tables import CSV_FORMULA


def write_edition(edition: Edition, file: Path) -> None:
    """Write the story rows of `edition` to `file` as CSV, in UTF-8 with a byte order mark."""
    columns = list_story_columns(edition)
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        writer.writerows([_escape_formula(row[name]) for name in columns] for row in generate_story_rows(edition))


def _escape_formula(cell: Any) -> Any:
    """Return `cell` with a leading apostrophe if it is a string that matches CSV_FORMULA, otherwise unchanged."""
    return f"'{cell}" if isinstance(cell, str) and re.match(CSV_FORMULA, cell) else cell
