import json
from pathlib import Path

import pandas as pd
import pytest
from pyspark.sql import functions as F

import nutgraf
import nutgraf.spark

EXAMPLES = Path(__file__).parents[2] / "examples/articles.jsonl"
ARTICLES = [json.loads(line) for line in EXAMPLES.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def articles(spark):
    return spark.read.json(str(EXAMPLES))


def test_summarize_matches_python_api_for_any_order_and_partitioning(spark, articles):
    expected = {
        cluster: nutgraf.summarize([a for a in ARTICLES if a["cluster_id"] == cluster], words=70).text
        for cluster in {article["cluster_id"] for article in ARTICLES}
    }
    shuffled = articles.repartition(7).sortWithinPartitions(F.rand(1))
    for frame in (articles, shuffled):
        assert {row.cluster_id: row.summary for row in nutgraf.spark.summarize(frame, words=70).collect()} == expected


def test_summarize_plan_has_one_scan_and_one_shuffle(articles):
    plan = nutgraf.spark.summarize(articles.drop("date"))._jdf.queryExecution().executedPlan().toString()
    assert [plan.count(step) for step in ("FileScan", "Exchange", "Sort ", "MapInPandas")] == [1, 1, 1, 1]


def test_summarize_reports_unusable_records_in_message(spark):
    rows = [("a", "The ferry sailed at noon."), ("a", None), (None, "It has no story.")]
    frame = spark.createDataFrame(rows, "key string, words string")
    actual = nutgraf.spark.summarize(frame, columns={"cluster_id": "key", "text": "words"}).collect()
    assert {row.cluster_id: (row.status, row.summary, row.message.partition(" (")[0]) for row in actual} == {
        "a": ("ok", "The ferry sailed at noon.", "1 unusable record left out: no text"),
        None: ("empty", "", "1 unusable record left out: no cluster_id"),
    }


def test_summarize_rejects_unknown_method_before_running_a_job(articles):
    with pytest.raises(nutgraf.InputError, match="did you mean 'ilp'"):
        nutgraf.spark.summarize(articles, method="ilpp")


def test_summarize_rejects_anything_but_spark_frame_with_distinct_columns(articles):
    for argument, message in [
        (None, "not NoneType"),
        (pd.DataFrame({"text": ["a"]}), "for pandas"),
        (articles.select("text", "text"), "2 columns named 'text'"),
    ]:
        with pytest.raises(nutgraf.InputError, match=message):
            nutgraf.spark.summarize(argument)


def test_summarize_reports_unparsed_date_in_message(spark):
    frame = spark.sql("SELECT 'a' AS cluster_id, 'Dams burst.' AS text, '2 hours ago' AS date")
    assert nutgraf.spark.summarize(frame).first().message == "dates left out for not being understood: 1"
