import json
import sys

import pytest
from gensim.models import KeyedVectors

import example_articles as examples
from nutgraf import pipeline
from nutgraf.cli import main

RECORDS = examples.read_records("", "-zh")


def test_embed_writes_word2vec_file_that_summarize_loads(spark, tmp_path):
    input_path, output_directory = (
        examples.write_records(tmp_path / "in.jsonl", [*RECORDS, RECORDS[0], "{broken"]),
        tmp_path / "out",
    )
    assert main(["embed", input_path, str(output_directory), "--dimensions", "32", "--min-count", "2"]) == 0

    vectors = KeyedVectors.load_word2vec_format(output_directory / "vectors.bin", binary=True)
    assert (vectors.vector_size, vectors.index_to_key[0], "The" in vectors, "的" in vectors) == (32, "the", False, True)
    counts = json.loads((output_directory / "run.json").read_text())["counts"]
    assert [counts[kind] for kind in ("used", "duplicate", "rejected", "vectors")] == [len(RECORDS), 1, 1, len(vectors)]

    # Vectors from so small a corpus are poor, but must not classify all sentences as paraphrases.
    settings = pipeline.load_settings(method="ilp-sem-obj-len-b", vectors=output_directory)
    (summary,) = pipeline.summarize_cluster(next(iter(examples.group_by_cluster(RECORDS).values())), settings)
    assert summary.words > 80


def test_embed_rejects_out_of_range_epochs_before_spark_starts(tmp_path, capsys):
    assert main(["embed", "in.jsonl", str(tmp_path / "out"), "--epochs", "0"]) == 2
    assert "epochs must be between 1 and 1000" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["embed"], ["summarize", "--vectors", "glove.txt"]])
def test_missing_gensim_is_reported_before_any_output_is_written(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glove.txt").write_text("dam 1 0\n")
    assert main([*command, examples.write_records(tmp_path / "in.jsonl", RECORDS), "out"]) == 2
    assert "needs gensim; run `scripts/setup.sh gensim`" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
