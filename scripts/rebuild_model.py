"""Rebuild the packaged concept model with `nutgraf train`.

    .venv/bin/python scripts/rebuild_model.py CORPORA

CORPORA holds a directory for each training set, with documents.jsonl, references.jsonl and optionally queries.jsonl
and earlier.jsonl.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs import read_table

from nutgraf.cli import main as run_cli
from nutgraf.methods.learned import model

# DUC 2003 is omitted: it shares articles with the test set, DUC 2004.
TRAINING_SETS = ("duc2006", "tac2009", "tac2010", "tac2009_update", "allsides_stories", "multinews_extra")
_MULTINEWS_TRAINING_IDS = """
train-10189 train-10463 train-15247 train-1639 train-17496 train-18217 train-2082 train-22059 train-22298 train-22541
train-23283 train-24260 train-24807 train-24911 train-27493 train-27651 train-27696 train-33118 train-35142 train-37837
train-38618 train-38698 train-39453 train-40535 train-4679 train-5229 train-5697 train-6078 train-7296 val-45753
val-46174 val-48265 val-48540 val-48598 val-50036
"""


def is_training_cluster(corpus_name: str, cluster_id: str) -> bool:
    """Return whether the cluster `cluster_id` of `corpus_name` trains the packaged model."""
    if corpus_name == "multinews_extra":
        return cluster_id in _MULTINEWS_TRAINING_IDS.split()
    return corpus_name in TRAINING_SETS and (corpus_name != "allsides_stories" or cluster_id.startswith("train"))


def merge_training_sets(corpora_directory: Path, table_name: str, output_file: Path) -> str:
    """Write the training rows of `table_name` from every training set to `output_file`, and return its path.

    Cluster ids are prefixed with the name of their set.
    """
    with output_file.open("w", encoding="utf-8") as merged:
        for name in TRAINING_SETS:
            if table_name in ("queries", "earlier") and not (corpora_directory / name / f"{table_name}.jsonl").exists():
                continue
            for row in read_table(corpora_directory, name, table_name):
                if is_training_cluster(name, row["cluster_id"]):
                    print(json.dumps(row | {"cluster_id": f"{name}/{row['cluster_id']}"}), file=merged)
    return str(output_file)


def main() -> int:
    """Train a model from scratch, replace the packaged model on success, and return the exit code."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora_directory = parser.parse_args().corpora
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        articles, references, queries, previous = (
            merge_training_sets(corpora_directory, table_name, directory / f"{table_name}.jsonl")
            for table_name in ("documents", "references", "queries", "earlier")
        )
        flags = ["--queries", queries, "--previous", previous, "--from-scratch"]
        exit_code = run_cli(["train", articles, references, str(directory / "out"), *flags])
        if exit_code == 0:
            shutil.copyfile(directory / "out" / model.FILE_NAME, model.PACKAGED_MODEL_FILE)
        return exit_code


if __name__ == "__main__":
    sys.exit(main())
