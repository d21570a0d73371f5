import json
from pathlib import Path

import pandas as pd
import pytest

from nutgraf import rouge
from nutgraf.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
REFERENCES = [("007", "the bridge is shut"), ("007", "a ship hit the bridge"), ("7", "the river rose"), ("lone", "a")]


@pytest.fixture
def run_evaluate_command(spark, tmp_path):
    def run_command(summaries, *flags):
        tables = {
            "systems": (summaries, ["cluster_id", "system", "text"]),
            "gold": (REFERENCES, ["cluster_id", "text"]),
        }
        for name, (rows, columns) in tables.items():
            pd.DataFrame(rows, columns=columns).to_json(tmp_path / f"{name}.jsonl", orient="records", lines=True)
        return main(["evaluate", *(str(tmp_path / name) for name in ("systems.jsonl", "gold.jsonl", "out")), *flags])

    return run_command


def read_scores(directory):
    return pd.read_parquet(directory / "scores").set_index(["cluster_id", "method", "metric"]).sort_index()


def test_evaluate_scores_other_systems_and_reports_unmatched_clusters(run_evaluate_command, tmp_path, capsys):
    summaries = [("007", "A", "The bridge\nwas shut today."), ("7", "A", ""), ("007", "B", "A ship sank.")]
    assert run_evaluate_command([*summaries, summaries[0], ("extra", "A", "x")], "--words", "4") == 0

    table = read_scores(tmp_path / "out")
    assert list(table.columns) == ["recall", "precision", "f1"] and len(table) == 15
    for cluster_id, system, text in summaries:
        for metric, score in rouge(text, [r for name, r in REFERENCES if name == cluster_id], words=4).items():
            assert tuple(table.loc[cluster_id, system, metric]) == pytest.approx(score)
    stdout = capsys.readouterr().out
    for line in (
        "25.00±25.00",  # A's ROUGE-1 is 50 on one cluster and 0 on the other
        "words:4|lang:en",
        "B has no summary for 1 cluster",
        "1 cluster with a summary but no references, such as 'extra'",
        "1 cluster with references but no summary, such as 'lone'",
    ):
        assert line in stdout
    methods = json.loads((tmp_path / "out" / "run.json").read_text())["evaluation"]["methods"]
    assert {m["method"]: m["rouge-1"]["recall"]["mean"] for m in methods} == {"A": (4 / 8 + 0) / 2, "B": 2 / 8}
    assert "2 systems scored on 2 stories" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("summaries", "flags", "message"),
    [
        ([("7", "A", "one"), ("7", "A", "two")], [], "'A' has two different summaries of cluster '7'"),
        ([("d7", "A", "one")], [], "no references, such as 'd7'"),
        ([], ["--language", "frnech"], "unknown language"),
        ([], ["--words", "-1"], "words must be"),
    ],
)
def test_evaluate_prints_one_error_and_writes_nothing_for_unusable_input(
    run_evaluate_command, tmp_path, capsys, summaries, flags, message
):
    assert run_evaluate_command(summaries, *flags) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_evaluate_reproduces_scores_of_a_run_with_its_word_budget_and_language(spark, tmp_path, capsys):
    articles, references = (str(EXAMPLES / f"{name}-fr.jsonl") for name in ("articles", "references"))
    summarize_output, evaluate_output = tmp_path / "first", tmp_path / "second"
    assert (
        main(
            [
                "summarize",
                articles,
                str(summarize_output),
                "--references",
                references,
                "--method",
                "ilp",
                "--words",
                "40",
            ]
        )
        == 0
    )
    assert main(["evaluate", str(summarize_output / "summaries"), references, str(evaluate_output)]) == 0
    pd.testing.assert_frame_equal(read_scores(summarize_output), read_scores(evaluate_output))
    assert capsys.readouterr().out.count("words:40|lang:fr(snowball)") == 2

    report = (summarize_output / "report.html").read_bytes()
    assert b"<mark>" in report and b'href="https://example.org/' in report
    (summarize_output / "report.html").unlink()
    assert main(["report", summarize_output.as_uri()]) == 0
    assert (summarize_output / "report.html").read_bytes() == report
