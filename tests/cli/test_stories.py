import json

import pandas as pd
import pytest

import example_articles as examples
from nutgraf.cli import main
from nutgraf.spark.readers import read_article_frame
from nutgraf.spark.transforms import clustering

RECORDS = examples.read_records()
# The last record duplicates the first, with the same doc_id and no cluster_id.
INPUT_RECORDS = [r | {"views": n} for n, r in enumerate([*RECORDS, RECORDS[0] | {"cluster_id": None}])]


@pytest.fixture(scope="module")
def output_directory(spark, tmp_path_factory):
    directory = tmp_path_factory.mktemp("stories")
    input_path = examples.write_records(directory / "in.jsonl", [*INPUT_RECORDS, {"text": " "}, "{broken"])
    assert main(["stories", input_path, str(directory / "out")]) == 0
    return directory / "out"


def read_article_table(output_directory):
    return pd.read_parquet(output_directory / "articles").sort_values("views")


def test_stories_clusters_articles_in_three_languages(output_directory):
    expected = [record["cluster_id"] for record in [*RECORDS, RECORDS[0]]]
    assert examples.get_partition(read_article_table(output_directory).cluster_id) == examples.get_partition(expected)


def test_stories_keeps_input_columns(output_directory):
    actual = (
        read_article_table(output_directory)
        .drop(columns="cluster_id")
        .rename(columns={"input_cluster_id": "cluster_id"})
    )
    assert actual.astype(object).where(actual.notna(), None).to_dict("records") == [
        dict.fromkeys(actual.columns) | record for record in INPUT_RECORDS
    ]


def test_stories_counts_every_record_by_status(output_directory):
    counts = json.loads((output_directory / "run.json").read_text())["counts"]
    assert [counts[kind] for kind in ("records", "used", "rejected", "clusters")] == [
        len(INPUT_RECORDS) + 2,
        len(INPUT_RECORDS),
        2,
        9,
    ]
    assert "{broken" in set(pd.read_parquet(output_directory / "rejected").record)


def test_story_ids_do_not_depend_on_order_or_partitioning(spark, output_directory, monkeypatch):
    monkeypatch.setattr(clustering, "choose_partition_count", lambda frame: 1)
    rows = [(str(r["views"]), r["text"], r.get("title"), r.get("date")) for r in reversed(INPUT_RECORDS)]
    frame = spark.createDataFrame(rows, "doc_id string, text string, title string, date string")
    story_ids = dict(
        clustering.assign_stories(read_article_frame(frame).frame).select("doc_id", "cluster_id").collect()
    )
    assert [story_ids[str(record["views"])] for record in INPUT_RECORDS] == list(
        read_article_table(output_directory).cluster_id
    )
