"""One ranked file for an editor. To add a format, write a module with `write_edition` and add it to EXPORT_FORMATS."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from nutgraf.errors import InputError

if TYPE_CHECKING:
    from nutgraf.export.edition import Edition

# Module names by file suffix, so that `nutgraf --help` imports no format's library.
EXPORT_FORMATS = {".md": "markdown", ".html": "newsletter", ".xlsx": "workbook", ".csv": "csv_table"}


def load_writer(file: Path) -> Callable[[Edition, Path], None]:
    """Return the `write_edition` function for the suffix of `file`. Raises InputError if no format has that suffix."""
    if (module_name := EXPORT_FORMATS.get(file.suffix.lower())) is None:
        raise InputError(f"cannot export to {file}: its name must end in one of {', '.join(EXPORT_FORMATS)}")
    return resolve_name(f"{__name__}.{module_name}:write_edition")
