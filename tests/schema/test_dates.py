from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nutgraf.errors import InputError
from nutgraf.schema.dates import get_date_scope, infer_date_order, parse_date

DATE_STRINGS = (
    "2024-01-31|2024-01-31T23:30:00-05:00| 2024/1/31 |20240131|20240131T0800|2024年1月31日|31/01/2024|1/31/24 9:05 PM"
    "|31.01.2024|31 Jan 2024|31-Jan-24|January 31st, 2024|Wed, 31 Jan 2024 23:00:00 -0800|mercredi 31 janvier 2024"
    "|Wed Jan 31 10:00:00 +0000 2024|31. Januar 2024|31 de enero de 2024|Updated Jan. 31, 2024 at 5:00 p.m. ET"
    "|45322|45322.75|1706702400|1706702400000"
)


@pytest.mark.parametrize(
    "value", [*DATE_STRINGS.split("|"), date(2024, 1, 31), datetime(2024, 1, 31, 23), 1706702400.0]
)
def test_parse_date_returns_same_date_for_every_format(value):
    assert parse_date(value) == "2024-01-31"


@pytest.mark.parametrize(
    "value",
    [None, "", "n/a", "NaT", float("nan"), "2024", "2024-02-30", "March 2024", "31 Jan", "2 hours ago", "01/02/2024"],
)
def test_parse_date_returns_none_when_value_is_not_one_date(value):
    assert parse_date(value) is None


def test_parse_date_applies_order_when_date_is_ambiguous():
    assert (parse_date("01/02/2024", "dmy"), parse_date("01/02/2024", "mdy")) == ("2024-02-01", "2024-01-02")
    assert parse_date("02/02/2024") == "2024-02-02"


def test_infer_date_order_uses_unambiguous_values():
    assert infer_date_order(["01/02/2024", "13/02/2024"]) == "dmy"
    assert infer_date_order(["01/02/2024", "2/13/2024 10:00"]) == "mdy"
    assert infer_date_order(["2024-01-02", None, "02/02/2024"]) is None


@pytest.mark.parametrize("others", [[], ["2024-02-13"], ["13/02/2024", "02/13/2024"]])
def test_infer_date_order_raises_when_order_is_undetermined(others):
    with pytest.raises(InputError, match=r"'01/02/2024'.*`date_order`"):
        infer_date_order(["01/02/2024", *others])


@given(st.text("0123456789/-.: ,TEJanMay²٣", max_size=24))
def test_parse_date_returns_valid_date_or_none_for_any_text(text):
    day = parse_date(text)
    assert day is None or date.fromisoformat(day).isoformat() == day


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "2024-01-31") for text in ("202401312330", "2024013123", "20240131 23:30:00", "20240131233000Z")),
        *((text, "2024-01-31") for text in ("2024-W05-3", "2024-031", "20240131.0", "2.0240131E7", "2024 Jan 31")),
        *((text, "2024-01-31") for text in ("31 Jan 2024 23:59:60", "31. Januar 2024, 14.30 Uhr", "31JAN2024")),
        *((text, "2024-01-30") for text in ("mar, 30 ene 2024 10:00:00 +0100", "mar. 30 janv. 2024", "30 ene 2024")),
        ("30 dic. 2024", "2024-12-30"),
        ("5 Mär 2024", "2024-03-05"),
        ("1706012312", "2024-01-23"),
        *((text, "1975-01-31") for text in ("31 Jan 75", "31/01/75")),
        *((text, None) for text in ("0001-01-01T00:00:00", "24-01-31", "Jan 31, 10 am", "Jan 30-31, 2024")),
    ],
)
def test_parse_date_does_not_mistake_one_format_for_another(text, expected):
    assert parse_date(text) == expected


def test_two_digit_date_with_hyphens_needs_an_order():
    with pytest.raises(InputError, match=r"a\.csv: the date '24-01-31' .* dmy or ymd"):
        infer_date_order(["24-01-31"], "a.csv")
    assert (parse_date("24-01-31", "ymd"), parse_date("24-01-31", "dmy")) == ("2024-01-31", "2031-01-24")


def test_date_scope_is_one_file_or_all_parts_of_one_table():
    sources = ["/a/uk.csv:7", "/a/uk/day=1/part-0.csv:7", "/a/uk/day=2/h=1/part-1.csv", "/a/us/part-0.csv:2"]
    assert list(map(get_date_scope, sources)) == ["/a/uk.csv", "/a/uk", "/a/uk", "/a/us"]
