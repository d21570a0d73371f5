import json
from pathlib import Path

import numpy as np

import nutgraf
from nutgraf.cli import main
from nutgraf.methods.learned import model
from nutgraf.methods.learned.concept_features import FEATURE_COUNT, PRIOR_OFFSET

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_train_cross_validates_and_writes_model_that_summarize_loads(spark, tmp_path, capsys):
    output_directory = tmp_path / "model"
    assert (
        main(["train", str(EXAMPLES / "articles.jsonl"), str(EXAMPLES / "references.jsonl"), str(output_directory)])
        == 0
    )
    run = json.loads((output_directory / "run.json").read_text())
    assert run["counts"]["clusters"] == run["evaluation"]["clusters"] == 5
    assert {entry["method"] for entry in run["evaluation"]["methods"]} == {"trained", "starting model"}
    assert "cross-validation" in capsys.readouterr().out
    assert not np.array_equal(model.load_model(str(output_directory)).hidden, model.load_model(None).hidden)
    texts = [json.loads(line)["text"] for line in (EXAMPLES / "articles.jsonl").read_bytes().splitlines()[:4]]
    assert nutgraf.summarize(texts, model=output_directory).objective != nutgraf.summarize(texts).objective


def test_train_rejects_references_that_match_no_cluster(spark, tmp_path, capsys):
    (tmp_path / "references.jsonl").write_text('{"cluster_id": "other", "text": "Dams burst."}')
    assert (
        main(["train", str(EXAMPLES / "articles.jsonl"), str(tmp_path / "references.jsonl"), str(tmp_path / "m")]) == 2
    )
    assert "found 0" in capsys.readouterr().err


def test_train_fits_update_weights_with_previous_articles(spark, tmp_path):
    lines = (EXAMPLES / "articles.jsonl").read_text().splitlines()
    (tmp_path / "new.jsonl").write_text("\n".join(lines[1::2]))
    (tmp_path / "previous.jsonl").write_text("\n".join(lines[::2]))
    paths = [tmp_path / "new.jsonl", EXAMPLES / "references.jsonl", tmp_path / "model"]
    assert main(["train", *map(str, paths), "--from-scratch", "--previous", str(tmp_path / "previous.jsonl")]) == 0
    assert model.load_model(str(tmp_path / "model")).hidden[FEATURE_COUNT:PRIOR_OFFSET].any(axis=1).all()


def test_train_rejects_previous_articles_that_match_no_cluster(spark, tmp_path, capsys):
    (tmp_path / "previous.jsonl").write_text('{"cluster_id": "other", "text": "Dams burst."}')
    paths = [EXAMPLES / "articles.jsonl", EXAMPLES / "references.jsonl", tmp_path / "model"]
    assert main(["train", *map(str, paths), "--previous", str(tmp_path / "previous.jsonl")]) == 2
    assert "no usable article" in capsys.readouterr().err
