"""Terminal output: results on stdout, progress and errors on stderr, and no styling when piped."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

# Article text must not be able to move the cursor, retitle the window or reverse a line.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_stdout(text: str = "", style: str | None = None) -> None:
    """Print `text` on stdout, never as markup. `style`, a rich style such as "bold", applies only on a terminal."""
    if sys.stdout.isatty():
        from rich.console import Console

        Console().print(_sanitize_text(text, sys.stdout), style=style, markup=False, highlight=False, emoji=False)
    else:
        print(_sanitize_text(text, sys.stdout), flush=True)


def print_stderr(text: str) -> None:
    """Print `text` on stderr, without control characters."""
    print(_sanitize_text(text, sys.stderr), file=sys.stderr, flush=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    """Print `rows` under `title` and `headers` on stdout, without wrapping or truncating a row.

    The first column is left-aligned and the others are right-aligned.
    """
    cells = [list(headers), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if title:
        print_stdout(title, "bold")
    for first_cell, *other_cells in cells:
        line = "  ".join([first_cell.ljust(widths[0]), *map(str.rjust, other_cells, widths[1:], strict=True)])
        print(_sanitize_text(line.rstrip(), sys.stdout), flush=True)


def _sanitize_text(text: str, stream: TextIO) -> str:
    """Return `text` with a space for each control character, and "?" for each that `stream` cannot encode."""
    encoding = stream.encoding or "utf-8"
    return _CONTROL_CHARACTERS.sub(" ", text).encode(encoding, errors="replace").decode(encoding)
