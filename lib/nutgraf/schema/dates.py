"""Date parsing to YYYY-MM-DD. The result is the date as written: no time zone conversion is applied."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal, get_args

from nutgraf.errors import InputError

DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS = get_args(DateOrder)
UNPARSED_DATES_REMARK = "dates left out for not being understood"
UNPARSED_DATE_NOTE = "its date was not understood and was left out (for dates like 01/02/2024, set `date_order`)"

# Spark applies these three patterns as well.
ISO_PATTERN = r"^[12]\d{3}-\d\d-\d\d(?!\d)"
# A date of three numbers that does not start with a four-digit year, so that it may need a DateOrder.
NUMERIC_DATE_PATTERN = r"^(?:[A-Za-z]+\.?,? +)?(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)(?![\d:])"
# Deleting this from a record's `source` gives its date scope, which has one order: a file, or all parts of one table.
DATE_SCOPE_PATTERN = r"(?:/[^/=]+=[^/]*)*/part-\d[^/]*$|:\d+$"

_NUMERIC_DATE = re.compile(NUMERIC_DATE_PATTERN)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년 ]+(\d\d?)[-/.月월 ]+(\d\d?)(?!\d)")
# Ten digits that start with 19 or 20 would be a Unix time after 2029.
_COMPACT = re.compile(r"((?:1[89]|2\d)\d\d)(\d\d)(\d\d)(?:$|[T _-]\d|(?<=(?:19|20)\d{6})[0-2]\d(?:[0-5]\d){0,2}(?!\d))")
_WEEK_OR_ORDINAL = re.compile(r"([12]\d{3})-(?:W(\d\d)-(\d)|(\d{3}))(?:$|[T ])")
_TIME = re.compile(r"(?<!\d)\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: ?(?:gmt|utc)?[+-]\d\d:?\d\d)?|\b\d\d? ?[ap]\.?m\b")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MAX_DATE_LENGTH = 80
_MONTH_NAMES = (
    "jan january janv janvier januar jän jänner ene enero",
    "feb february févr fevr fév février fevrier februar febrero",
    "mar march mars mär mrz märz marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juin juni junio",
    "jul july juil juill juillet juli julio",
    "aug august août aout ago agosto",
    "sep sept september septembre septiembre",
    "oct october octobre okt oktober octubre",
    "nov november novembre noviembre",
    "dec december déc décembre decembre dez dezember dic diciembre",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_DAY = r"(?<!\d)(?P<day>\d\d?)(?!\d)(?:st|nd|rd|th|er)?"
_MONTH = rf"(?<![^\W\d])(?P<month>{'|'.join(_MONTH_NUMBERS)})(?![^\W\d])"
_YEAR = r"(?P<year>\d{4}|\d\d(?![.h]\d|.*\d{4}))(?!\d)"
# Day first is tried first, because the weekday "mar" (martes, mardi) can precede the day.
_MONTH_NAME_PATTERNS = (
    rf"{_DAY}[\s./-]*(?:de |of )?{_MONTH}[\s,./'-]*(?:del? )?{_YEAR}",
    rf"(?P<year>\d{{4}})[\s,/-]*{_MONTH}[\s./-]*{_DAY}",
    rf"{_MONTH}[\s./-]*{_DAY}[\s,/'-]+(?:[a-z]{{1,4}} +)?{_YEAR}",
)


def parse_date(value: object, order: DateOrder | None = None) -> str | None:
    """Return `value`, which may be a string, number or date, as YYYY-MM-DD.

    Returns None if `value` identifies no single date, or is ambiguous like 01/02/2024 and `order` is None.
    """
    text = "" if value is None else str(value).strip()
    return _parse_text(text, order) if 0 < len(text) <= _MAX_DATE_LENGTH else None


def is_unparsed_date(value: object, parsed_date: str | None) -> bool:
    """Return whether `parsed_date`, from `parse_date`, is None although `value` has a digit from 1 to 9."""
    return not parsed_date and bool(re.search("[1-9]", str(value)))


def is_numeric_date(text: str) -> bool:
    """Return whether `text` matches NUMERIC_DATE_PATTERN."""
    return bool(_NUMERIC_DATE.match(text))


def get_date_scope(source: str) -> str:
    """Return the date scope of the record at `source`. See DATE_SCOPE_PATTERN."""
    return re.sub(DATE_SCOPE_PATTERN, "", source)


def infer_date_order(values: Iterable[object], input_name: str = "") -> DateOrder | None:
    """Return the only order in which every numeric date of `values` exists, or None if there is no single one.

    Raises InputError, naming `input_name`, instead of returning None if some value's date depends on the order.
    """
    readings = {text: _get_readings(text) for text in {str(value).strip() for value in values} if is_numeric_date(text)}
    orders = {"dmy", "mdy", "ymd"}.intersection(*filter(None, readings.values()))
    if len(orders) == 1:
        return orders.pop()  # type: ignore[return-value]
    if ambiguous_texts := [text for text, dates in readings.items() if len(set(dates.values())) > 1]:
        text = min(ambiguous_texts)
        problem = "do not determine the order" if orders else "are in more than one order"
        raise InputError(
            f"{input_name and f'{input_name}: '}the date {text!r} is ambiguous, and the other dates {problem}; "
            f"set `date_order` to {' or '.join(readings[text])}, or write dates as YYYY-MM-DD"
        )
    return None


@lru_cache(maxsize=10_000)
def _parse_text(text: str, order: DateOrder | None) -> str | None:
    """Return the stripped, non-empty `text` as YYYY-MM-DD, or None. See `parse_date`."""
    if match := _YEAR_FIRST.match(text):
        return _format_date(*map(int, match.groups()))
    if (match := _COMPACT.match(text)) and (day := _format_date(*map(int, match.groups()))):
        return day
    if re.fullmatch(r"\d+(\.\d+([eE]\+?\d\d?)?|,\d+)?", text):
        number = float(text.replace(",", "."))
        is_respelled = not text.isdigit() and number.is_integer()  # a double, such as 20240131.0 or 2.0240131E7
        return _parse_text(str(int(number)), order) if is_respelled else _parse_number(number)
    if match := _WEEK_OR_ORDINAL.match(text):
        return _parse_week_or_ordinal(*(int(group or 0) for group in match.groups()))
    if is_numeric_date(text):
        readings = _get_readings(text)
        days = {readings.get(order)} if order else set(readings.values())
        return days.pop() if len(days) == 1 else None
    text = _TIME.sub(" ", text.lower())
    if match := next(filter(None, (re.search(pattern, text) for pattern in _MONTH_NAME_PATTERNS)), None):
        return _format_date(_expand_year(match["year"]), _MONTH_NUMBERS[match["month"]], int(match["day"]))
    return None


def _get_readings(text: str) -> dict[str, str]:
    """Return the numeric date `text` as YYYY-MM-DD under each order in which it exists."""
    first, second, third = _NUMERIC_DATE.match(text).groups()  # type: ignore[union-attr]
    readings = {
        "dmy": _format_date(_expand_year(third), int(second), int(first)),
        "mdy": _format_date(_expand_year(third), int(first), int(second)),
    }
    if re.match(r"\d\d-\d\d-\d\d(?!\d)", text):
        readings["ymd"] = _format_date(_expand_year(first), int(second), int(third))
    return {order: day for order, day in readings.items() if day}


def _expand_year(digits: str) -> int:
    """Return the year `digits`. Two digits mean 1950 to 2049, as in RFC 2822, whatever the current date is."""
    return int(digits) if len(digits) > 2 else 1950 + (int(digits) - 50) % 100


def _format_date(year: int, month: int, day: int) -> str | None:
    """Return the date as YYYY-MM-DD, or None if it does not exist or is a placeholder such as 0001-01-01."""
    try:
        return date(year, month, day).isoformat() if 1000 <= year < 3000 else None
    except ValueError:
        return None


def _parse_week_or_ordinal(year: int, week: int, weekday: int, ordinal: int) -> str | None:
    """Return day `ordinal` of `year` or, if that is 0, the ISO week date, as YYYY-MM-DD; None if it does not exist."""
    if ordinal:
        day = date(year, 1, 1) + timedelta(days=ordinal - 1)
        return day.isoformat() if day.year == year else None
    try:
        return date.fromisocalendar(year, week, weekday).isoformat()
    except ValueError:
        return None


def _parse_number(number: float) -> str | None:
    """Return `number` as YYYY-MM-DD, or None if it is in neither supported range.

    The ranges are spreadsheet serial days (1927 to 2119) and Unix time (1973 to 2128) in seconds or a finer unit.
    """
    if 10_000 <= number < 80_000:
        return (_SPREADSHEET_EPOCH + timedelta(days=int(number))).isoformat()
    for units_per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / units_per_second < 5e9:
            return (date(1970, 1, 1) + timedelta(seconds=number / units_per_second)).isoformat()
    return None
