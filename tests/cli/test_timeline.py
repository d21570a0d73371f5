import json

import pandas as pd
import pytest

import example_articles as examples
import nutgraf
import nutgraf.spark
from nutgraf.cli import main
from nutgraf.timelines import retrieval

RECORDS = examples.read_records("")
LOOSE_RECORDS = [{name: value for name, value in r.items() if name != "cluster_id"} for r in RECORDS]
QUERIES = {"bridge": "Kestrel Bridge", "<b>strikes": "strikes", "none": "Zanzibar"}


def get_api_rows(records, query=None, **keywords):
    return [(e.date, e.text, e.articles, e.score) for e in nutgraf.timeline(records, query, **keywords).entries]


def get_table_rows(table, cluster_id):
    rows = table[table.cluster_id == cluster_id].sort_values("date")
    return list(rows[["date", "summary", "articles", "score"]].itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def output_directory(spark, tmp_path_factory):
    directory = tmp_path_factory.mktemp("timeline")
    input_path = examples.write_records(directory / "in.jsonl", [*LOOSE_RECORDS, LOOSE_RECORDS[0], "{broken"])
    queries = examples.write_records(directory / "q.jsonl", [{"cluster_id": k, "query": q} for k, q in QUERIES.items()])
    assert main(["timeline", input_path, str(directory / "out"), "--queries", queries, "--sentences", "2"]) == 0
    return directory / "out"


def test_each_query_on_a_loose_archive_equals_the_python_api(output_directory):
    table = pd.read_parquet(output_directory / "timelines")
    assert list(table.columns) == ["cluster_id", "date", "summary", "sentences", "articles", "score"]
    assert set(table.cluster_id) == {"bridge", "<b>strikes"}
    for cluster_id, query in QUERIES.items():
        assert get_table_rows(table, cluster_id) == get_api_rows(LOOSE_RECORDS, query, sentences=2)


def test_record_that_two_queries_retrieve_is_counted_once(output_directory):
    counts = json.loads((output_directory / "run.json").read_text())["counts"]
    sources = pd.read_parquet(output_directory / "sources")
    assert sources[~sources.duplicate].doc_id.duplicated().any()
    assert [counts[name] for name in ("records", "used", "duplicate", "rejected")] == [23, 21, 1, 1]
    assert counts["unmatched"] == 21 - sources.doc_id.nunique()
    assert (counts["ok"], counts["empty_by_reason"]) == (2, {"no article matches the query": 1})


def test_export_has_a_row_for_each_date(output_directory, tmp_path):
    assert main(["export", str(output_directory), str(tmp_path / "dates.csv")]) == 0
    actual, expected = pd.read_csv(tmp_path / "dates.csv"), pd.read_parquet(output_directory / "timelines")
    columns = ["cluster_id", "date", "summary", "articles"]
    assert sorted(actual[columns].values.tolist()) == sorted(expected[columns].values.tolist())


def test_report_escapes_text_and_renders_again_identically(output_directory):
    page = (output_directory / "report.html").read_text()
    assert "&lt;b&gt;strikes" in page
    assert page.index('class="markers"') < page.index('class="bars"') < page.index('class="timeline-entries"')
    assert main(["report", str(output_directory)]) == 0
    assert (output_directory / "report.html").read_text() == page


def test_dataframe_api_gives_a_timeline_for_each_cluster(spark):
    frame = spark.createDataFrame(pd.DataFrame(RECORDS)[["cluster_id", "doc_id", "title", "date", "text"]])
    table = nutgraf.spark.timeline(frame, dates=2).toPandas()
    for cluster_id in {record["cluster_id"] for record in RECORDS}:
        expected = get_api_rows([record for record in RECORDS if record["cluster_id"] == cluster_id], dates=2)
        assert len(expected) == 2
        assert get_table_rows(table, cluster_id) == expected


def test_spark_retrieval_applies_the_same_limit_as_python(spark, monkeypatch):
    monkeypatch.setattr(retrieval, "MAX_RETRIEVED_ARTICLES", 2)  # on the driver alone, so Spark must do the selection
    frame = spark.createDataFrame(pd.DataFrame(RECORDS)[["doc_id", "title", "date", "text"]])
    table = nutgraf.spark.timeline(frame, "nurses").toPandas()
    assert get_table_rows(table, "nurses") == get_api_rows(LOOSE_RECORDS, "nurses") != []


def test_query_with_queries_is_refused(capsys):
    assert main(["timeline", "in.jsonl", "out", "--query", "dam", "--queries", "q.jsonl"]) == 2
    assert "--query or --queries" in capsys.readouterr().err
