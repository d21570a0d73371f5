import csv
import io

import pytest

from file_rows import parse_fixture, parse_rows, select
from nutgraf.errors import InputError

HEADER = ["Cluster ID", "id", "Body"]
ROWS = [("007", "1", 'He said "café; \\ olé", twice.\r\n\r\nThen he left.'), ("7", "2", "Un été à Orléans.")]


def format_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CONTENTS = {
    "plain.csv": format_csv(lineterminator="\n"),
    "excel.CSV": "\ufeff" + format_csv(quoting=csv.QUOTE_ALL),
    "blank-rows.csv": format_csv([HEADER, [], ROWS[0], ["  "], ROWS[1], ["", "", ""]]),
    "mixed-line-ends.csv": format_csv([HEADER, ROWS[0]]) + format_csv(ROWS[1:], lineterminator="\n"),
    "titled.csv": "sep=;\r\nExport, été 2024\r\n\r\n" + format_csv(delimiter=";"),
    "reversed.tsv": format_csv([[*row[::-1], ""] for row in (HEADER, *ROWS)], delimiter="\t"),
    "spark.csv": format_csv(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "mac.csv": format_csv(lineterminator="\r"),
    "padded.csv": format_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
}
FILLER = "".join(f"{index},{'Ordinary. ' * 25}\n" for index in range(1200))  # over 256 kB


@pytest.mark.parametrize("name", CONTENTS)
def test_parse_csv_returns_same_rows_for_every_dialect(name):
    assert select(parse_rows(name, CONTENTS[name]), "cluster_id", "doc_id", "text") == ROWS


@pytest.mark.parametrize(("name", "codec"), [("a.csv", "cp1252"), ("unicode.txt", "utf-16")])
def test_parse_csv_decodes_with_codec(name, codec):
    assert select(parse_rows(name, format_csv(delimiter="\t"), codec), "cluster_id", "doc_id", "text") == ROWS


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b"2,Shifted, text,x", "more cells"),
        (b"2 The separator is missing.,x", "fewer cells"),
        (b'2,"She said "no" twice.",x', "not doubled"),
        (b"2,caf\xe9,x", "`encoding`"),
    ],
)
def test_parse_csv_rejects_only_the_malformed_row(row, reason):
    first, rejected, last = parse_rows("a.csv", b"id,text,tag\n1, Real \xef\xbf\xbd.,x\n" + row + b"\n3,No tag.\n")
    assert (first["text"], last["text"]) == (" Real \ufffd.", "No tag.")
    assert reason in rejected["reason"] and rejected["source"] == "/in/a.csv:3"
    assert rejected["record"] == row.decode(errors="replace")


@pytest.mark.parametrize(
    "tail", ['x,"Never closed\n' + FILLER, 'x,"Open.\ny,"Last, quoted."\n', 'x,Never opened."\n'], ids=range(3)
)
def test_parse_csv_raises_with_line_number_when_quoting_is_invalid_late(tail):
    with pytest.raises(InputError, match=r"a\.csv:1202: a (quoted cell is not closed|cell ends with)"):
        parse_rows("a.csv", "id,text\n" + FILLER + tail)


def test_parse_csv_detects_backslash_escape_that_first_occurs_late():
    rows = parse_rows("a.csv", "id,text\n" + FILLER + 'x,"She said \\"no\\", twice.\nThen, she left."\n')
    assert select(rows[1200:], "doc_id", "text") == [("x", 'She said "no", twice.\nThen, she left.')]


def test_parse_csv_keeps_backslash_at_end_of_cell_when_quotes_are_doubled():
    assert select(parse_rows("a.csv", 'text,id\n"See C:\\",1\n"Two.",2\n'), "text") == ["See C:\\", "Two."]


def test_parse_csv_preserves_quotation_marks_when_tsv_is_unquoted():
    texts = ['"We won," she said. "At last."', 'A 12" record.', '"It was cut', 'Later, "twice"']
    assert select(parse_rows("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)), "text") == texts


def test_parse_csv_does_not_split_rows_when_header_has_one_column():
    assert select(parse_rows("a.csv", "text\nOne, two; three.\n"), "text") == ["One, two; three."]


def test_parse_csv_honours_second_header_in_another_order():
    rows = parse_fixture("records/concat.csv")
    assert select(rows, "cluster_id", "title") == [("a", "Dam bursts"), ("b", "Ship hits bridge")]


def test_parse_csv_reads_null_markers_as_missing_values():
    assert select(parse_fixture("records/nullcluster.csv"), "cluster_id", "reason") == [(None, None)] * 3


def test_parse_csv_reports_missing_header_without_quoting_articles():
    with pytest.raises(InputError, match=r"^/in/no-header\.csv has no header row; add one") as raised:
        parse_fixture("files/no-header.csv")
    assert "ferry" not in str(raised.value).lower()


@pytest.mark.parametrize("header", ["text,text", "content,body"])
def test_parse_csv_raises_when_two_columns_could_be_the_text(header):
    with pytest.raises(InputError, match="could be the text column"):
        parse_rows("a.csv", f"{header}\nOne.,Two.\n")
