"""SQL fragments. The readers build expressions as text, since each Column operation is a round trip to the JVM."""

from nutgraf.schema.records import TRIMMED_CHARACTERS

NULL_STRING = "CAST(NULL AS STRING)"


def quote_literal(text: str) -> str:
    """Return the constant `text` as a SQL string literal. Never pass it input: Spark expands ${...} in SQL text."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def quote_identifier(name: str) -> str:
    """Return the column `name` in backticks, for `functions.col`."""
    return "`" + name.replace("`", "``") + "`"


_WHITESPACE = quote_literal(TRIMMED_CHARACTERS)


def trim_to_null(expression: str) -> str:
    """Return SQL for the SQL `expression` without surrounding whitespace, or NULL if nothing remains."""
    return f"nullif(btrim({expression}, {_WHITESPACE}), '')"


def is_blank(expression: str) -> str:
    """Return a SQL condition that is true if the SQL `expression` is NULL, empty or only whitespace."""
    return f"coalesce(trim(LEADING {_WHITESPACE} FROM {expression}) = '', true)"


def repair_utf8(expression: str) -> str:
    """Return SQL for the SQL `expression` with invalid UTF-8, which Spark does not check, replaced by U+FFFD."""
    return f"make_valid_utf8({expression})"


def build_case_when(*cases: tuple[str, str]) -> str:
    """Return a CASE expression over `cases`, which are (condition, value) pairs of SQL; NULL if none matches."""
    return "CASE " + " ".join(f"WHEN {condition} THEN {value}" for condition, value in cases) + " END"
