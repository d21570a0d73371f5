import json
from pathlib import Path

import pandas as pd
import pytest

import example_articles as examples
from nutgraf import pipeline
from nutgraf.cli import main
from nutgraf.schema.records import Article, infer_outlet
from nutgraf.spark.runtime import partitioning
from nutgraf.spark.transforms import result_tables

EXAMPLES = Path(__file__).parents[2] / "examples"
ARTICLES = [json.loads(line) for line in (EXAMPLES / "articles.jsonl").read_text(encoding="utf-8").splitlines()]
FIRST_ARTICLE = ARTICLES[0]
CLUSTER_IDS = {article["cluster_id"] for article in ARTICLES}
TABLES = ("summaries", "sources", "rejected", "scores")


def read_table(output_directory, name):
    return pd.read_parquet(output_directory / name)


def read_counts(output_directory):
    return json.loads((output_directory / "run.json").read_text())["counts"]


@pytest.fixture(scope="module")
def finished_run(spark, tmp_path_factory):
    """Return the command and output directory of a run on the examples plus each kind of invalid record."""
    directory = tmp_path_factory.mktemp("messy")
    irregular_records = [
        FIRST_ARTICLE | {"doc_id": "zz-copy"},
        FIRST_ARTICLE | {"text": "Another text under the same id.", "date": "2099-01-01"},
        {"cluster_id": "blank", "text": " "},
        {"text": "It belongs to no cluster."},
        "{broken",
    ]
    queries = [{"cluster_id": FIRST_ARTICLE["cluster_id"], "query": "divers"}, {"cluster_id": "unknown", "query": "x"}]
    command = [
        "summarize",
        examples.write_records(directory / "in.jsonl", ARTICLES + irregular_records),
        str(directory / "out"),
        "--words",
        "60",
    ]
    command += [
        "--method",
        "ilp,ilp-sem-obj-len-b",
        "--queries",
        examples.write_records(directory / "queries.jsonl", queries),
    ]
    command += ["--references", str(EXAMPLES / "references.jsonl")]
    assert main(command) == 0
    return command, directory / "out"


def test_summarize_counts_every_record_by_status(finished_run):
    _, output_directory = finished_run
    counts = read_counts(output_directory)
    assert [counts[kind] for kind in ("records", "used", "duplicate", "rejected")] == [26, 21, 1, 4]
    assert (counts["queries_used"], counts["queries_unmatched"]) == (1, 1)
    sources, rejected = read_table(output_directory, "sources"), read_table(output_directory, "rejected")
    lines = [int(source.rpartition(":")[2]) for source in [*sources.source, *rejected.source]]
    assert sorted(lines) == list(range(1, 27))
    assert list(sources.doc_id[sources.duplicate]) == ["zz-copy"]
    assert counts["rejected_by_reason"] == dict.fromkeys(rejected.reason, 1)
    assert "Another text" in rejected.record.iloc[0]
    assert rejected.record.iloc[-1] == "{broken"


def test_summaries_table_matches_pipeline_for_each_cluster_and_method(finished_run):
    _, output_directory = finished_run
    summaries = read_table(output_directory, "summaries").set_index(["cluster_id", "method"])
    assert list(summaries.index) == [
        (c, m) for c in sorted(CLUSTER_IDS | {"blank"}) for m in ("ilp", "ilp-sem-obj-len-b")
    ]
    assert tuple(summaries.loc["blank", "ilp"][["status", "message"]]) == (
        "empty",
        "1 unusable record left out: no text",
    )
    settings = pipeline.load_settings(method="ilp,ilp-sem-obj-len-b", words=60)
    for cluster in CLUSTER_IDS:
        articles = [
            Article(a["doc_id"], a["text"], a["title"], a["date"], None, a["url"], infer_outlet(a["url"]))
            for a in ARTICLES
            if a["cluster_id"] == cluster
        ]
        for expected in pipeline.summarize_cluster(
            articles, settings, "divers" * (cluster == FIRST_ARTICLE["cluster_id"])
        ):
            row = summaries.loc[cluster, expected.method]
            assert (row.status, row.summary) == ("ok", expected.text)
            assert (None if pd.isna(row.message) else row.message) == expected.message
            assert (row.headline, row.articles, row.last_date) == (expected.headline, len(articles), expected.last_date)
            assert list(row.sentences) == [sentence._asdict() for sentence in expected.sentences]


def test_summarize_writes_scores_and_report_with_references(finished_run):
    _, output_directory = finished_run
    assert len(read_table(output_directory, "scores")) == len(CLUSTER_IDS) * 2 * 5
    assert FIRST_ARTICLE["url"] in (output_directory / "report.html").read_text(encoding="utf-8")


def test_finished_run_is_reused_only_with_equal_settings(finished_run, capsys):
    command, output_directory = finished_run
    modification_time = (output_directory / "run.json").stat().st_mtime_ns
    assert main(command) == 0
    assert "Nothing to do" in capsys.readouterr().out
    assert main([*command, "--verbatim"]) == 2
    assert "other settings (verbatim)" in capsys.readouterr().err
    assert (output_directory / "run.json").stat().st_mtime_ns == modification_time


def test_interrupted_run_resumes_to_identical_tables(finished_run, tmp_path, monkeypatch, capsys):
    command, expected_directory = finished_run
    command = [*command[:2], str(tmp_path), *command[3:]]

    def raise_interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(result_tables, "build_output_tables", raise_interrupt)
        assert main(command) == 130
    assert "the same command resumes" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["_nutgraf_unfinished"]
    max(tmp_path.rglob("part-*"), key=lambda file: file.stat().st_size).unlink()
    next(tmp_path.rglob("finished")).unlink()

    assert main(command) == 0
    for name in TABLES:
        assert read_table(tmp_path, name).to_json() == read_table(expected_directory, name).to_json()
    assert (tmp_path / "digest.json").read_bytes() == (expected_directory / "digest.json").read_bytes()
    assert "26 records: 21 used, 1 duplicate, 4 rejected" in capsys.readouterr().out
    assert not (tmp_path / "_nutgraf_unfinished").exists()


def test_oversized_cluster_fails_without_affecting_others(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(partitioning, "MAX_CLUSTER_ARTICLES", 4)
    command = ["summarize", str(EXAMPLES / "articles.jsonl"), str(tmp_path), "--method", "ilp", "--format", "csv"]
    assert main(command) == 1
    [file] = (tmp_path / "summaries").glob("*.csv")
    summaries = pd.read_csv(file)
    assert sorted(summaries.status) == ["failed", "ok", "ok", "ok", "ok"]
    assert "split the cluster" in summaries.message[summaries.status == "failed"].item()
    assert (read_counts(tmp_path)["used"], read_counts(tmp_path)["rejected"]) == (16, 5)
    assert main(command) == 1


@pytest.mark.parametrize(
    ("records", "expected_message"),
    [(None, "in.jsonl"), ([{"size": 1}], "text"), ([{"cluster_id": "a", "text": ""}], "no usable article: no text")],
)
def test_summarize_prints_one_error_and_writes_nothing_for_unusable_input(
    spark, tmp_path, capsys, records, expected_message
):
    if records:
        examples.write_records(tmp_path / "in.jsonl", records)
    assert main(["summarize", str(tmp_path / "in.jsonl"), str(tmp_path / "out")]) == 2
    [error] = [line for line in capsys.readouterr().err.splitlines() if not line.endswith("...")]
    assert expected_message in error
    assert not (tmp_path / "out").exists()


def test_summarize_clusters_articles_without_cluster_id(spark, tmp_path):
    input_path = examples.write_records(
        tmp_path / "in.jsonl", [*({"text": a["text"], "date": a["date"]} for a in ARTICLES), {"text": ""}]
    )
    assert main(["summarize", input_path, str(tmp_path / "out"), "--method", "ilp"]) == 0
    counts = read_counts(tmp_path / "out")
    assert (counts["used"], counts["rejected"]) == (21, 1)
    assert len(CLUSTER_IDS) <= counts["clusters"] == counts["ok"] < 21
