"""Everything that release 0.1.0 stored opens whole."""

import json
import shutil
from math import log
from pathlib import Path

import pandas as pd
import pytest

import nutgraf
from nutgraf import pipeline
from nutgraf.cli import main
from nutgraf.schema.records import Article
from spark_session import spark  # noqa: F401

FIXTURES = Path(__file__).parent / "fixtures" / "format_version_1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
ARTICLES = [json.loads(line) for line in (FIXTURES / "articles.jsonl").read_text().splitlines()]
FIRST_CLUSTER = [article for article in ARTICLES if article["cluster_id"] == ARTICLES[0]["cluster_id"]]


@pytest.mark.parametrize(
    ("setting", "path", "method"),
    [
        ("vectors", "embed", "ilp-sem-constr-df"),
        ("vectors", "prepared-vectors.npy", "ilp-sem-constr-df"),
        ("model", "train", "learned-coverage"),
    ],
)
def test_stored_artifact_reproduces_stored_summary(setting, path, method):
    parameters = {"learned-coverage": {"readable": True, "threshold": 0.9, "context_cost": 4, "word_weight": 0.35}}
    keywords = {setting: FIXTURES / path, "parameters": parameters}  # the defaults of 0.1.0
    summary = nutgraf.summarize(FIRST_CLUSTER, method=method, verbatim=True, **keywords)
    assert summary.text == EXPECTED[setting]


def test_stored_statistics_give_idf_of_stored_counts():
    cluster = pipeline.analyse_cluster([Article("a", FIRST_CLUSTER[0]["text"])], stats=str(FIXTURES / "stats"))
    documents = pd.read_parquet(FIXTURES / "stats" / "ngrams").set_index("ngram").documents
    expected = [log((len(ARTICLES) + 1) / documents.get(stem, 1)) for stem in cluster.get_stems()]
    assert cluster.idf == pytest.approx(expected)


def test_report_renders_every_stored_story(tmp_path):
    output_directory = shutil.copytree(FIXTURES / "summarize", tmp_path / "output")
    assert main(["report", str(output_directory)]) == 0
    page = (output_directory / "report.html").read_text()
    assert page.count("<article") == 5
    assert "Cargo ship hits Port Averil bridge" in page


@pytest.mark.spark
@pytest.mark.parametrize("name", ["summarize", "summarize-csv", "summarize-jsonl"])
def test_evaluate_reproduces_stored_scores(spark, name, tmp_path):  # noqa: F811
    run_directory = shutil.copytree(FIXTURES / name, tmp_path / name)
    (run_directory / "summaries" / "_notes.txt").write_text("A user's own file is not a part of the table.")
    assert main(["evaluate", str(run_directory), str(FIXTURES / "references.jsonl"), str(tmp_path / "output")]) == 0
    actual, expected = (
        pd.read_parquet(directory / "scores").query("method == 'learned'").set_index(["cluster_id", "metric"]).f1
        for directory in (tmp_path / "output", FIXTURES / "summarize")
    )
    assert len(expected) == 25
    assert actual.to_dict() == pytest.approx(expected.to_dict())


@pytest.mark.spark
def test_summarize_keeps_stored_story_ids(spark, tmp_path):  # noqa: F811
    assert main(["summarize", str(FIXTURES / "stories"), str(tmp_path / "output")]) == 0
    summaries = pd.read_parquet(tmp_path / "output" / "summaries").set_index("cluster_id")
    expected_sizes = pd.read_parquet(FIXTURES / "stories" / "articles").groupby("cluster_id").size()
    assert summaries.articles.to_dict() == expected_sizes.to_dict()
