import json
import shutil
from pathlib import Path

import pytest

from nutgraf import InputError, outputs
from nutgraf.schema import tables
from nutgraf.spark.writers import WRITERS, load_writer
from spark_session import spark  # noqa: F401

VERSION_1 = Path(__file__).parent / "fixtures/format_version_1"
SUMMARIES = f"cluster_id string, {tables.SUMMARY}"


def test_columns_that_format_version_1_lacks_are_null():
    row = outputs.read_table(VERSION_1 / "summarize", "summaries", SUMMARIES).to_pylist()[0]
    assert row["summary"].startswith(row["sentences"][0]["text"])
    assert row["keywords"] is row["relevance"] is row["sentences"][0]["outlet"] is None


@pytest.mark.spark
@pytest.mark.parametrize("table_format", WRITERS)
def test_table_written_by_spark_is_read_unchanged(spark, tmp_path, table_format):  # noqa: F811
    ddl = "id string, text string, score double, flag boolean, spans array<struct<start int, text string>>"
    rows = [
        ("007", '=1+1, "quoted"\r\n第二行 \\', -1e-7, True, [{"start": 3, "text": '=a\n"b"'}]),
        ("NA", "", None, False, []),
        ("'-1", None, 2.0, None, None),
        ("2024-01-01", "x" * 1_200_000, 0.0, True, [{"start": None, "text": ""}]),
    ]
    load_writer(table_format)(spark.createDataFrame(rows, ddl), str(tmp_path / "rows"))
    (tmp_path / "run.json").write_text(json.dumps({"format_version": 2, "format": table_format, "files": ["rows"]}))
    table = outputs.read_table(tmp_path, "rows", f"{ddl}, absent array<string>")
    assert [tuple(row.values()) for row in table.to_pylist()] == [(*row, None) for row in rows]


def test_unusable_directory_raises_input_error(tmp_path):
    with pytest.raises(InputError, match=r"there is no .*run\.json"):
        outputs.read_table(tmp_path, "summaries", SUMMARIES)
    with pytest.raises(InputError, match="output of `stats`, which has no summaries table"):
        outputs.read_table(VERSION_1 / "stats", "summaries", SUMMARIES)
    directory = shutil.copytree(VERSION_1 / "summarize", tmp_path / "out")
    next(directory.glob("summaries/part-*")).write_bytes(b"truncated")
    with pytest.raises(InputError, match=r"cannot read .*part-"):
        outputs.read_table(directory, "summaries", SUMMARIES)
    shutil.rmtree(directory / "summaries")
    with pytest.raises(InputError, match="is missing"):
        outputs.read_table(directory, "summaries", SUMMARIES)
