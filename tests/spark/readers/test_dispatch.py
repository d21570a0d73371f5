from argparse import ArgumentParser

import pandas as pd
import pytest

from nutgraf.cli import main
from nutgraf.cli.options import add_arguments
from nutgraf.errors import InputError
from nutgraf.formats import INPUT_FORMATS
from nutgraf.formats.parsing import InputFormat, ParsedRecord
from nutgraf.spark.readers import ReadOptions, read_articles


def test_read_parquet_merges_pandas_files_in_partition_directories(spark, read_rows, tmp_path):
    directory = tmp_path / "story_id=007"
    directory.mkdir()
    dated_columns = {
        "id": [12345678.0, None],
        "content": ["One.", None],
        "date": pd.to_datetime(["2024-01-31 23:00"] * 2),
    }
    pd.DataFrame(dated_columns).to_parquet(directory / "a.parquet")
    pd.DataFrame({"content": ["Two."], "headline": ["Late"], "id": [2.5]}).to_parquet(directory / "b.parquet")
    one, rejected, two = read_rows(tmp_path / "story_id=*")
    assert one[:5] == ("007", "12345678", "One.", None, "2024-01-31")
    assert two[:5] == ("007", "2.5", "Two.", "Late", None)
    assert (rejected.source, rejected.reason) == (f"{directory}/a.parquet:2", "no text")
    assert (
        read_articles(spark, tmp_path, keep_original_columns=True)
        .frame.select("original.date")
        .dtypes[0][1]
        .startswith("timestamp")
    )


def test_read_articles_maps_columns_of_catalog_table(spark, read_rows):
    spark.sql("CREATE OR REPLACE TEMP VIEW wire AS SELECT 7 AS topic, 'One.' AS story, DATE'2024-01-31' AS date")
    (row,) = read_rows("table:wire", columns={"text": "story", "cluster_id": "topic"})
    assert (row.cluster_id, row.text, row.date, row.source) == ("7", "One.", "2024-01-31", "table:wire")


def test_read_articles_requires_glob_when_formats_are_mixed(write_file, read_rows, tmp_path):
    write_file("a.csv", "text\nOne.\n")
    write_file("b.jsonl", '{"text": "Two."}\n')
    with pytest.raises(InputError, match="different formats"):
        read_rows(tmp_path)
    assert [row.text for row in read_rows(tmp_path / "*.csv")] == ["One."]


def test_read_articles_skips_only_workbook_without_articles_beside_another_format(write_file, read_rows, tmp_path):
    write_file("search-terms.txt", "Dams.")
    write_file("damaged.docx", "PK")
    pd.DataFrame({"column": ["Story"], "meaning": ["The article."]}).to_excel(tmp_path / "notes.xlsx")
    assert [row.text for row in read_rows(tmp_path)] == ["Dams."]
    pd.DataFrame({"text": ["One."]}).to_excel(tmp_path / "march.xlsx")
    with pytest.raises(InputError, match=r"different formats.*march\.xlsx"):
        read_rows(tmp_path)


def test_read_articles_refuses_unsupported_archive_beside_data(write_file, read_rows, tmp_path):
    write_file("march.csv", "text\nOne.\n")
    write_file("april.tar.gz", "")
    with pytest.raises(InputError, match=r"cannot read .*april\.tar\.gz.*glob"):
        read_rows(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", "", "holds no records"),
        ("a.csv", "", "holds no records"),
        ("a.jsonl", '{"story": "One."}', "no column 'text'.*'story'"),
        ("a.csv", "key;story\n1;One, two, three.\n", "no column 'text'.*'key', 'story'"),
        ("10:00.csv", "text\nOne.", "colon"),
        ("a.pdf", "%PDF", "save it as CSV"),
        ("a.json", '[{"text": "One."}, {"te', "not valid JSON"),
        ("a.jsonl.gz", b"\x1f\x8b\x08", "damaged or truncated"),
        ("a.parquet", "not Parquet at all", "cannot read .*not a parquet file"),
    ],
)
def test_read_articles_raises_one_line_error_when_input_is_unreadable(write_file, read_rows, name, content, message):
    with pytest.raises(InputError, match=message) as raised:
        read_rows(write_file(name, content))
    assert "\n" not in str(raised.value) and name in str(raised.value)


@pytest.mark.parametrize("path", ["nowhere.jsonl", "nowhere/*.csv", "table:nowhere"])
def test_read_articles_names_path_when_it_does_not_exist(read_rows, path):
    with pytest.raises(InputError, match="nowhere"):
        read_rows(path)


@pytest.mark.parametrize("options", [{"encoding": "utf-9"}, {"encoding": "hex"}, {"columns": {"txet": "a"}}])
def test_read_options_raises_when_value_is_unknown(options):
    with pytest.raises(InputError, match="unknown"):
        ReadOptions(**options)


def test_registered_format_is_available_to_readers_flags_and_brief(
    spark, write_file, read_rows, tmp_path, monkeypatch, capsys
):
    def parse_toy(stream, context):  # a local function, so that it is pickled by value for the executors
        for number, entry in enumerate(stream.read().split(b"\xff"), 1):
            source, cells = f"{context.path}:{number}", entry.decode().split("|")
            if len(cells) == 3:
                yield ParsedRecord(dict(zip(["Story ID", "Published", "Body"], cells, strict=True)), source)
            else:
                yield ParsedRecord(source=source, raw_text=entry.decode(), reason="expected three cells")

    content = b"007|01/02/2024|Dams burst.\xff8|13/02/2024|Mills close.\xffinvalid"
    path = write_file("input/a.ODT", content)
    with pytest.raises(InputError, match="save it as CSV"):  # the suffix is ignored until a format has it
        read_rows(path)
    monkeypatch.setitem(INPUT_FORMATS, "toy", InputFormat("toy", (".odt",), parse_toy))

    first, second, rejected = read_rows(tmp_path / "input")
    assert (first.cluster_id, first.date, first.text, first.source) == ("007", "2024-02-01", "Dams burst.", f"{path}:1")
    assert (second.cluster_id, second.text) == ("8", "Mills close.")
    assert (rejected.reason, rejected.record) == ("expected three cells", "invalid")

    articles = read_articles(
        spark, write_file("a.csv", content), ReadOptions(input_format="toy"), keep_original_columns=True
    )
    assert articles.frame.first().original["Story ID"] == "007"

    parser = ArgumentParser()
    add_arguments(parser, ReadOptions)
    assert "text,toy}" in parser.format_help()

    assert main(["brief", str(write_file("b.odt", b"1|2024-02-01|Dams burst."))]) == 0
    assert capsys.readouterr().out == "Dams burst.\n"
