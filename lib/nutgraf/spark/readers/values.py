"""Conversion of ids, dates and titles. Each decision rests on every row, never on a sample."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.schema import dates
from nutgraf.schema.columns import INTEGRAL_ID_PATTERN
from nutgraf.spark.runtime import input_access, sql
from nutgraf.text import titles

_ISO = sql.quote_literal(dates.ISO_PATTERN)
_NUMERIC = sql.quote_literal(dates.NUMERIC_DATE_PATTERN)
_DATE_SCOPE_SQL = f"regexp_replace(source, {sql.quote_literal(dates.DATE_SCOPE_PATTERN)}, '')"
# A row's date scope and its date without the time, if that date may need an order; otherwise NULL.
NUMERIC_DATE_SQL = f"if(date RLIKE {_NUMERIC}, struct({_DATE_SCOPE_SQL}, regexp_extract(date, {_NUMERIC}, 0)), NULL)"
ISO_DATE_SQL = f"if(date RLIKE {_ISO}, CAST(try_cast(substr(date, 1, 10) AS DATE) AS STRING), NULL)"

_SUFFIX_START_SQL = f"regexp_extract(title, {sql.quote_literal(titles.SUFFIX_PATTERN)}, 2)"
_NON_ALPHANUMERIC = sql.quote_literal(r"[^\p{L}\p{N}]")
# True for every title that `normalize_title` changes, and for few others.
_MAY_CHANGE_TITLE_SQL = (
    f"title RLIKE {sql.quote_literal(titles.MARKUP_PATTERN)} OR ({_SUFFIX_START_SQL} != '' AND contains("
    f"lower(regexp_replace(concat_ws('', outlet, url), {_NON_ALPHANUMERIC}, '')), "
    f"lower(regexp_replace({_SUFFIX_START_SQL}, {_NON_ALPHANUMERIC}, ''))))"
)


def build_text_sql(column: str) -> str:
    """Return SQL for the string `column`, with NULL for NaN, which pandas writes for a missing value."""
    return f"nullif({column}, 'NaN')"


def build_identifier_sql(column: str) -> str:
    """Return SQL for the id `column`, trimmed. 007 is not 7, but 12.0, an integer saved as a float, is 12."""
    return f"regexp_replace({sql.trim_to_null(build_text_sql(column))}, {sql.quote_literal(INTEGRAL_ID_PATTERN)}, '$1')"


def normalize_typed_values(
    frame: DataFrame, string_columns: frozenset[str], order: dates.DateOrder | None
) -> DataFrame:
    """Return `frame` with its dates parsed and its titles normalized, in Python only if some row needs it.

    One Spark job scans those of `date` and `title` that are in `string_columns`. Without an `order`, each date scope's
    is inferred. Raises InputError if that is needed and impossible.
    """
    has_dates, has_titles = "date" in string_columns, "title" in string_columns
    if not (has_dates or has_titles):
        return frame
    aggregates = (
        f"any(date NOT RLIKE {_ISO})" if has_dates else "false",
        f"collect_set({NUMERIC_DATE_SQL})" if has_dates and not order else "array()",
        f"any({_MAY_CHANGE_TITLE_SQL})" if has_titles else "false",
    )
    ((has_other_dates, numeric_dates, has_changed_titles, _),) = frame.selectExpr(*aggregates, "count(*)").collect()
    if has_other_dates:
        frame = parse_dates(frame, infer_date_orders(numeric_dates), order)
    if has_changed_titles:
        frame = input_access.map_strings(frame, "title", titles.normalize_title, "title", "outlet", "url")
    return frame


def infer_date_orders(numeric_dates: Iterable[tuple[str, str]]) -> dict[str, dates.DateOrder | None]:
    """Return the order of each scope in `numeric_dates`, (scope, date) pairs. Raises InputError if one is ambiguous."""
    dates_by_scope = defaultdict(list)
    for scope, text in sorted(numeric_dates):
        dates_by_scope[scope].append(text)
    return {scope: dates.infer_date_order(texts, scope) for scope, texts in dates_by_scope.items()}


def parse_dates(
    frame: DataFrame, orders: Mapping[str, dates.DateOrder | None], default_order: dates.DateOrder | None
) -> DataFrame:
    """Return `frame` with each `date` that is understood as YYYY-MM-DD, in its scope's order or `default_order`."""
    parse = partial(_parse_date, orders, default_order)
    return input_access.map_strings(frame, "date", parse, "date", F.expr(_DATE_SCOPE_SQL))


def _parse_date(
    orders: Mapping[str, dates.DateOrder | None], default_order: dates.DateOrder | None, text: str | None, scope: str
) -> str | None:
    """Return `text` as YYYY-MM-DD under `orders[scope]` or else `default_order`; unchanged if it does not parse."""
    return dates.parse_date(text, orders.get(scope, default_order)) or text
