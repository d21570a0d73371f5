import json

import pandas as pd
import pytest

from file_rows import parse_fixture, parse_rows, select
from nutgraf.errors import InputError

RECORDS = [{"id": "a", "text": "Le café a rouvert.\r\nEnfin."}, {"id": "b", "text": 'It ends with }{"'}]
DOCUMENTS = {
    "lines": "\ufeff" + "\r\n \r\n".join(map(json.dumps, RECORDS)),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "array of lines": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "indented objects": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapper": json.dumps({"status": "ok", "title": "Results", "articles": RECORDS}),
    "wrapper of lines": '{"rows": [\n' + ",\n".join(map(json.dumps, RECORDS)) + "\n]}",
    "pages": "".join(json.dumps({"response": {"docs": [record]}}) + "\n" for record in RECORDS) + '{"results": []}',
    "two lists": json.dumps({"monday": RECORDS[:1], "tuesday": RECORDS[1:]}),
    "elasticsearch": json.dumps(
        {"took": 1, "hits": {"hits": [{"_id": r["id"], "_source": {"body": r["text"]}} for r in RECORDS]}}
    ),
    **{orient: pd.DataFrame(RECORDS).to_json(orient=orient) for orient in ("columns", "index", "split", "table")},
}


@pytest.mark.parametrize("layout", DOCUMENTS)
def test_parse_json_returns_same_records_for_every_layout(layout):
    assert select(parse_rows("a.json", DOCUMENTS[layout]), "doc_id", "text") == [tuple(r.values()) for r in RECORDS]


@pytest.mark.parametrize("name", ["two-on-line.jsonl", "two-on-line-comma.jsonl", "concat-bom.jsonl"])
def test_parse_json_reads_every_record_on_a_line(name):
    assert select(parse_fixture(f"records/{name}"), "cluster_id", "reason") == [("a", None), ("b", None), ("c", None)]


@pytest.mark.parametrize(
    ("name", "names", "expected"),
    [
        ("records/wrapped-meta.json", "cluster_id", ["a", "b"]),
        ("records/null-first.jsonl", "title date reason", [("Dam", "2024-01-31", None), ("Cost", "2024-01-31", None)]),
        (
            "records/nested.jsonl",
            "cluster_id title date",
            [("a", "Dam bursts", "2024-01-31"), ("a", "Ship", "2024-02-01")],
        ),
        (
            "records/nested-values.jsonl",
            "doc_id title date url",
            [("65a1", "Dam bursts", "2024-01-31", "https://example.org"), ("65a2", "Cost", "2024-02-01", None)],
        ),
        ("files/cluster-per-record.jsonl", "cluster_id doc_id", [("0", "a0"), ("0", "a1"), ("1", "a2"), ("1", "a3")]),
        ("files/object-keyed-by-id.json", "doc_id", ["a1", "a2", "a3", "a4"]),
    ],
)
def test_parse_json_maps_nested_and_blank_fields(name, names, expected):
    assert select(parse_fixture(name), *names.split()) == expected


def test_parse_json_maps_dotted_path():
    document = json.dumps({"response": {"rows": [{"story": {"en": "One.", "fr": "Un."}, "text": "Teaser."}]}})
    assert select(parse_rows("a.json", document, text="story.fr"), "text") == ["Un."]


def test_parse_json_does_not_take_comments_for_articles():
    lines = [{"title": "A", "comments": [{"text": "First!"}]}, {"text": "B.", "comments": [{"text": "Second!"}]}]
    rows = parse_rows("a.jsonl", "\n".join(map(json.dumps, lines)))
    assert select(rows, "text", "reason") == [(None, "no text"), ("B.", None)]


def test_parse_json_keeps_number_spelling_and_first_of_repeated_keys():
    rows = parse_rows(
        "a.jsonl", '{"cluster_id": 1.10, "text": "A \\ud83d"}\n{"cluster_id": 1.1, "text": "B", "text": ""}'
    )
    assert select(rows, "cluster_id", "text") == [("1.10", "A \ufffd"), ("1.1", "B")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text": "Cut', "not a JSON object"),
        ('{"text": "A stray brace."}, "id": 1}', "not a JSON object"),
        ("[1, 2]", "not a JSON object"),
        ('"A string."', "not a JSON object"),
        ('{"text": " "}', "no text"),
        ('{"text": NaN}', "no text"),
        ('{"text": ["One.", "Two."]}', "not a string"),
        pytest.param('{"text": "One.", "a": ' + "[" * 5000 + "]" * 5000 + "}", "nested more than", id="deep"),
        pytest.param('{"text": "' + "a" * 22_000_000 + '"}', "over 16 MB", id="large"),
    ],
)
def test_parse_json_rejects_only_the_malformed_line(line, reason):
    rejected, valid = parse_rows("a.jsonl", line + '\n{"text": "Fine."}\n')
    assert reason in rejected["reason"] and (rejected["source"], rejected["record"]) == (
        "/in/a.jsonl:1",
        line[:100_000],
    )
    assert (valid["text"], valid["source"]) == ("Fine.", "/in/a.jsonl:2")


def test_parse_json_raises_with_position_when_array_is_invalid():
    with pytest.raises(InputError, match=r"array-broken\.json: not valid JSON: .* line 3 column 31"):
        parse_fixture("records/array-broken.json")
    with pytest.raises(InputError, match=r"a\.json: .* not closed at line 3"):
        parse_rows("a.json", '[\n{"text": "One."},\n')


def test_parse_json_rejects_invalid_file_of_one_record():
    assert select(parse_rows("a.json", '{\n "title": "A",\n "text": "Cu'), "reason") == ["not valid JSON"]
