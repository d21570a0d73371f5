from datetime import datetime, time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nutgraf.spark.readers import read_articles

NIGHT = datetime(2024, 1, 31, 1)


@pytest.fixture
def write_table(write_file):
    def write_columns(name, **columns):
        pq.write_table(pa.table(columns), write_file(name, b""))

    return write_columns


def test_read_parquet_reads_every_file_beside_partitions_and_other_files(write_table, write_file, read_rows, tmp_path):
    write_table("story_id=100%/a.parquet", text=["One."])
    write_table("_b.pq", text=["Two."], story_id=["b"])
    write_table("z.parquet", text=["Three."], story_id=["z"])
    write_file("README.md", "Not a table.")
    assert [row[0:3:2] for row in read_rows(tmp_path)] == [("b", "Two."), ("100%", "One."), ("z", "Three.")]


def test_read_parquet_reads_files_whose_types_differ(write_table, read_rows, tmp_path):
    write_table("a.parquet", text=["One."], title=[None], date=pa.array([NIGHT], "timestamp[ns]"), votes=[1])
    write_table("b.parquet", text=["Two."], title=["B"], date=pa.array([NIGHT], "timestamp[us]"), votes=[0.5])
    write_table("c.parquet", text=["Three."], hour=[time(1)], weight=pa.array([1], "float16"))
    assert [row[2:5] for row in read_rows(tmp_path)] == [
        ("One.", None, "2024-01-31"),
        ("Two.", "B", "2024-01-31"),
        ("Three.", None, None),
    ]


def test_read_parquet_applies_no_time_zone_to_naive_nanoseconds(spark, write_table, read_rows, tmp_path):
    write_table("a.parquet", text=["One."], date=pa.array([NIGHT], "timestamp[ns]"))
    spark.conf.set("spark.sql.session.timeZone", "America/New_York")
    try:
        assert [row.date for row in read_rows(tmp_path)] == ["2024-01-31"]
    finally:
        spark.conf.set("spark.sql.session.timeZone", "UTC")


def test_read_parquet_normalizes_nested_and_blank_values_as_other_formats_do(spark, write_table, tmp_path):
    columns = {"text": [None], "body": ["One."], "title": ["<b>Dam</b>"], "date": [20240131.0], "${env:PATH}": [1]}
    write_table("a.parquet", source=[{"name": "Wire"}], **columns)
    row = read_articles(spark, tmp_path, keep_original_columns=True).frame.first()
    assert (row.text, row.title, row.date, row.outlet) == ("One.", "Dam", "2024-01-31", "Wire")
    assert row.original["${env:PATH}"] == 1


def test_read_parquet_joins_snapshot_text_and_rejects_removed_article(write_table, read_rows, tmp_path):
    columns = {"snippet": ["One.", "Two.", None], "body": ["More.", "\n", "[Removed]"], "publisher_name": ["Wire"] * 3}
    write_table("a.parquet", an=["a", "b", "c"], title=["Dam - The Wire"] * 3, **columns)
    assert [row[1:4] for row in read_rows(tmp_path)] == [
        ("a", "One.\n\nMore.", "Dam"),
        ("b", "Two.", "Dam"),
        ("c", None, "Dam"),
    ]
