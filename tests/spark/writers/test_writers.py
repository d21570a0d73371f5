import csv
import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from nutgraf.spark.readers import read_articles
from nutgraf.spark.writers import load_writer

SCHEMA = "id string, text string, score double, parts array<struct<start int, text string>>"
TEXTS = ["=1+1", "+1", "-2", "@SUM(A1)", " \n=1", "\tx", "'=1", "'plain", ' a "b", c\\\nd ', "é 新闻", "a=b", None]
ROWS = [(f"{index:02}", text, -1.5, [(index, text)]) for index, text in enumerate(TEXTS)]


@pytest.fixture(scope="module")
def frame(spark):
    return spark.createDataFrame(ROWS, SCHEMA).coalesce(1).cache()


def test_jsonl_writer_keeps_keys_of_null_values(frame, tmp_path):
    load_writer("jsonl")(frame, str(tmp_path / "table"))
    [file] = (tmp_path / "table").glob("part-*")
    assert [json.loads(line)["text"] for line in file.read_bytes().splitlines()] == TEXTS


def test_reader_reverses_csv_escaping(spark, frame, tmp_path):
    load_writer("csv")(frame, str(tmp_path / "articles"))
    (tmp_path / "run.json").write_text("{}")
    rows = read_articles(spark, tmp_path, keep_original_columns=True).frame.collect()
    assert [row.original and row.original.text for row in rows] == TEXTS


def test_csv_writer_escapes_formulas_and_writes_byte_order_mark(frame, tmp_path):
    load_writer("csv")(frame, str(tmp_path / "table"))
    [file] = (tmp_path / "table").glob("*.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbfid,text,")
    with file.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["text"] for row in rows] == ["'" + text for text in TEXTS[:7]] + TEXTS[7:-1] + [""]
    assert (rows[0]["score"], rows[0]["parts"]) == ("-1.5", '[{"start":0,"text":"=1+1"}]')


def test_parquet_writer_output_opens_in_pandas_and_has_format_version(frame, tmp_path):
    load_writer("parquet")(frame, str(tmp_path / "table"))
    assert list(pd.read_parquet(tmp_path / "table").text.to_numpy(na_value=None)) == TEXTS
    [file] = (tmp_path / "table").glob("*.parquet")
    assert b'"nutgraf_format":2' in pq.read_metadata(file).metadata[b"org.apache.spark.sql.parquet.row.metadata"]
