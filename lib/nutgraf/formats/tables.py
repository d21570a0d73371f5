"""Header detection and the conversion of rows to records, for CSV files and spreadsheets."""

from collections.abc import Sequence

from nutgraf.errors import InputError
from nutgraf.formats.parsing import ParsedRecord
from nutgraf.schema.columns import InputSchema, normalize_column_name
from nutgraf.schema.rejections import RejectionReason

MAX_HEADER_SEARCH_ROWS = 30
_MAX_NAME_LENGTH = 100


def score_header(row: Sequence[str], schema: InputSchema) -> tuple[bool, int]:
    """Return whether `row` names the last required column of `schema`, and how many of its columns it names."""
    candidates = schema.find_candidates(tuple(cell for cell in row if len(cell) <= _MAX_NAME_LENGTH))
    return schema.required[-1] in candidates, len(candidates)


def find_header_index(rows: Sequence[Sequence[str]], schema: InputSchema, path: str) -> int:
    """Return the index of the first non-blank one of `rows` that names the most columns of `schema`.

    Raises InputError, naming the file `path`, if that row holds data.
    """
    index = max(range(len(rows)), key=lambda i: (*score_header(rows[i], schema), any(map(str.strip, rows[i])), -i))
    if not score_header(rows[index], schema)[0] and any(len(cell.split()) > 8 for cell in rows[index]):
        raise InputError(f"{path} has no header row; add one that names the columns, such as id,title,text")
    return index


class Header:
    """The current header of a table. In concatenated exports, a later header row replaces it."""

    def __init__(self, cells: Sequence[str], schema: InputSchema, path: str) -> None:
        """Raises InputError, naming the file `path`, if `cells` name the text column twice."""
        self._schema, self._path = schema, path
        self._set_cells(cells)

    def convert_row(self, cells: list[str], source: str, raw_text: str) -> ParsedRecord | None:
        """Return the record for the row `cells` at `source`, or None if the row is blank or a header.

        A header row replaces the current header. A row with extra non-blank cells, or with too few and a displaced
        text, gives a rejected record.
        """
        if not any(cell and not cell.isspace() for cell in cells):
            return None
        if max(map(len, cells)) <= _MAX_NAME_LENGTH and self._is_header(cells):
            self._set_cells(cells)
            return None
        missing_count = len(self.names) - len(cells)
        if missing_count < 0 and "".join(cells[missing_count:]).strip():
            return ParsedRecord({}, source, raw_text, RejectionReason.TOO_MANY_CELLS)
        # Some writers omit empty cells at the end of a row; but if another cell is missing, the text has moved.
        if missing_count > 0 and not self._has_text_in_place(cells):
            return ParsedRecord({}, source, raw_text, RejectionReason.TOO_FEW_CELLS)
        fields = dict(zip(self.names, [cell or None for cell in cells] + [None] * missing_count, strict=False))
        return ParsedRecord(fields, source, raw_text, has_null_markers=True)

    def _set_cells(self, cells: Sequence[str]) -> None:
        """Set `names` to a unique name for each of `cells`, up to the last that is not blank."""
        names = [cell.strip("\ufeff \t") for cell in cells]
        while names and not names[-1]:
            names.pop()
        self.names: list[str] = []
        for index, name in enumerate(names):
            name = name or f"_c{index}"  # pandas leaves its index column unnamed
            while name in self.names:
                name += f"_{index + 1}"
            self.names.append(name)
        self._keys = {normalize_column_name(name) for name in names} - {""}
        text_names = self._schema.find_candidates(tuple(self.names)).get(self._schema.required[-1], [])
        self._text_index = self.names.index(text_names[0]) if text_names else None
        if text_names and names.count(text_names[0]) > 1:
            raise InputError(f"{self._path}: two columns named {text_names[0]!r} could be the text column; rename one")

    def _is_header(self, cells: list[str]) -> bool:
        """Return whether `cells` name the text column, and either another column or exactly the current header's."""
        has_text, column_count = score_header(cells, self._schema)
        return has_text and (column_count > 1 or {normalize_column_name(cell) for cell in cells} - {""} == self._keys)

    def _has_text_in_place(self, cells: list[str]) -> bool:
        """Return whether the short row `cells` has its longest cell at the index of the text column.

        Return True if there is no text column, or if the schema is not that of articles.
        """
        if self._text_index is None or self._schema.name != "articles":
            return True
        return self._text_index < len(cells) and len(cells[self._text_index]) == max(map(len, cells))
