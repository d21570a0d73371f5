import gzip
import json
from compression import zstd
from dataclasses import replace

import pytest

from file_rows import INPUTS
from nutgraf.errors import InputError
from nutgraf.schema.records import generate_doc_id
from nutgraf.spark.readers import dispatch, parsed_files, read_articles

RECORDS = [
    {"Story ID": "007", "id": 12345678901234567890, "Body": "Le café “Sud” a rouvert.\r\nEnfin.", "Headline": " Café "},
    {"Story ID": 7.0, "id": "b", "Body": "[Video] The ferry is back.", "published_at": "2024-03-01T23:30:00-05:00"},
]
EXPECTED = [
    ("007", "12345678901234567890", RECORDS[0]["Body"], "Café", None),
    ("7", "b", RECORDS[1]["Body"], None, "2024-03-01"),
]


def format_json_lines(records, end="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records)


@pytest.fixture
def use_executors(monkeypatch):
    """Read every input as a large one."""
    monkeypatch.setattr(parsed_files, "MAX_DRIVER_FILES", 0)
    monkeypatch.setattr(parsed_files, "MAX_UNSPLIT_BYTES", 250)


@pytest.mark.parametrize("is_local", [True, False])
def test_executors_read_each_json_file_in_its_own_layout(
    write_file, read_rows, tmp_path, use_executors, monkeypatch, is_local
):
    find_files = dispatch.find_input_files
    monkeypatch.setattr(dispatch, "find_input_files", lambda *args: replace(find_files(*args), is_local=is_local))
    write_file("in [1]/a é+%${x}.JSONL", "\ufeff" + format_json_lines(RECORDS * 2, "\r\n  \r\n"))
    write_file("in [1]/_b.jsonl.gz", gzip.compress(format_json_lines(RECORDS).encode()))
    write_file("in [1]/c.jsonl", json.dumps(RECORDS, indent=2))
    write_file("in [1]/d.jsonl.zst", zstd.compress((format_json_lines(RECORDS) + str(2**1000)).encode()))
    write_file("in [1]/e.jsonl", "")
    write_file("in [1]/_SUCCESS", "marker")
    write_file("in [1]/README.md", "Not an article.")
    rows = read_rows(tmp_path / "in [1]")
    assert sorted(row[:5] for row in rows if not row.reason) == sorted(EXPECTED * 5)
    assert [row.record for row in rows if row.reason] == [str(2**1000)]
    assert f"{tmp_path}/in [1]/a é+%${{x}}.JSONL" in [row.source for row in rows]


def test_executors_decide_columns_ids_and_date_order_from_all_rows(spark, write_file, tmp_path, use_executors):
    early = [{"text": "Early.", "date": "01/02/2024"}] * 300
    late = {"CONTENT": "Late.", "Story-Id": "12.0", "Pub Date": "25/02/2024", "Lang": "en", "votes": 3}
    write_file("uk.jsonl", format_json_lines([*early, late]).encode() + b'{"text": "caf\xe9"}')
    write_file("us.jsonl", format_json_lines([early[0], {"text": "US.", "date": "01/31/2024"}]))
    articles = read_articles(spark, tmp_path, keep_original_columns=True)
    rows = articles.frame.collect()
    dates = {(row.source.rpartition("/")[2][:2], row.date) for row in rows if row.date}
    assert dates == {("uk", "2024-02-01"), ("uk", "2024-02-25"), ("us", "2024-01-02"), ("us", "2024-01-31")}
    (row,) = [row for row in rows if not row.reason]
    assert articles.has_cluster_ids and (row.cluster_id, row.text, row.language) == ("12", "Late.", "en")
    assert row.original.asDict() == {**late, "text": None, "date": None}
    assert sum("uk.jsonl is not valid utf-8" in (row.reason or "") for row in rows) == 1


def test_remote_csv_is_joined_from_its_splits_in_order(spark, write_file, read_rows, use_executors, monkeypatch):
    find_files = dispatch.find_input_files
    monkeypatch.setattr(dispatch, "find_input_files", lambda *args: replace(find_files(*args), is_local=False))
    texts = [f"Row {index}.\r\n\nIt goes on.\n" for index in range(40)]
    path = write_file("a.csv", "id,text\n" + "\n".join(f'{index},"{text}"' for index, text in enumerate(texts)))
    key = "spark.sql.files.maxPartitionBytes"
    split_size = spark.conf.get(key)
    spark.conf.set(key, "400")
    try:
        assert {row.doc_id: row.text for row in read_rows(path)} == {str(i): text for i, text in enumerate(texts)}
    finally:
        spark.conf.set(key, split_size)


def test_local_output_is_recognized_when_default_file_system_is_another(spark, write_file, read_rows, tmp_path):
    write_file("articles/part-0.csv", "text\n'=One.\n")
    write_file("run.json", "{}")
    configuration = spark._jsc.hadoopConfiguration()
    configuration.set("fs.defaultFS", "unknown:///")
    try:
        assert [row.text for row in read_rows(f"file:{tmp_path}")] == ["=One."]
    finally:
        configuration.set("fs.defaultFS", "file:///")


def test_executor_error_names_file_and_line(write_file, read_rows, use_executors):
    path = write_file("a.csv", 'id,text\n1,Fine.\n2,"Open.\n3,Next.\n')
    with pytest.raises(InputError, match=f"^{path}:3: a quoted cell is not closed"):
        read_rows(path)


def test_read_articles_reports_line_and_reason_of_each_rejected_record(write_file, read_rows):
    reasons = {
        '{"cluster_id": "a", "text": "Fine \ufffd."}': None,
        '{"cluster_id": "a", "text": "Cut': "not a JSON object",
        '{"cluster_id": "a", "text": "12"}': "not a string",
        '{"cluster_id": NaN, "text": "Lost."}': "no cluster_id",
        '{"cluster_id": ["a", "b"], "text": "Twice."}': "is a list",
    }
    path = write_file("a.jsonl", "\n".join(reasons))
    valid, *rejected = rows = read_rows(path)
    assert [row.source for row in rows] == [f"{path}:{line + 1}" for line in range(len(reasons))]
    assert (valid.doc_id, valid.reason, valid.record) == (generate_doc_id("Fine \ufffd."), None, None)
    assert [row.record for row in rejected] == list(reasons)[1:]
    assert [row.reason for row in rejected if reasons[row.record] not in row.reason] == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_read_articles_requires_encoding_when_file_is_not_utf8(write_file, read_rows, encoding):
    path = write_file("a.jsonl", format_json_lines(RECORDS, "\r\n"), encoding)
    with pytest.raises(InputError, match=r"a\.jsonl is not valid utf-8.*`encoding`"):
        read_rows(path)
    assert [row[:5] for row in read_rows(path, encoding=encoding)] == EXPECTED


def test_read_articles_maps_partition_directories_to_columns(write_file, read_rows, tmp_path):
    write_file("cluster_id=007%2Fa/topic=100%/part-0", '{"text": "One.", "a": 1, "a": 2}\n')
    assert [row.cluster_id for row in read_rows(tmp_path)] == ["007/a"]


def test_read_articles_keeps_column_names_and_their_order_as_text(spark, write_file):
    path = write_file("a.csv", "text,id,a.b `c`,${env:PATH}\nOne.,1.0,007,x\n")
    row = read_articles(spark, path, keep_original_columns=True).frame.first()
    assert row.doc_id == "1"
    assert [*row.original.asDict().items()] == [
        ("text", "One."),
        ("id", "1.0"),
        ("a.b `c`", "007"),
        ("${env:PATH}", "x"),
    ]


@pytest.mark.parametrize(
    ("name", "cluster_ids"), [("dollar.csv", ["a"]), ("underscore-jsonl", ["b", "a"]), ("nullcluster.csv", [None] * 3)]
)
def test_read_articles_uses_every_record_of_fixture(read_rows, name, cluster_ids):
    assert [(row.cluster_id, row.reason) for row in read_rows(INPUTS / "records" / name)] == [
        (cluster_id, None) for cluster_id in cluster_ids
    ]


def test_read_articles_does_not_apply_date_order_of_another_file(read_rows):
    with pytest.raises(InputError, match=r"uk\.csv: the date '01/02/2024' is ambiguous.*`date_order`"):
        read_rows(INPUTS / "records/two-feeds")


def test_read_articles_runs_no_spark_job_when_input_is_small(spark, write_file):
    tracker = spark.sparkContext.statusTracker()
    before = set(tracker.getJobIdsForGroup())
    articles = read_articles(spark, write_file("a.jsonl", format_json_lines(RECORDS)))
    assert set(tracker.getJobIdsForGroup()) <= before
    assert "Python" not in articles.frame._jdf.queryExecution().optimizedPlan().toString()
