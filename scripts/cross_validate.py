"""The cross-validated scores of `learned-coverage` on each training set, update summaries included. Needs no JVM.

    .venv/bin/python scripts/cross_validate.py CORPORA

CORPORA is as for rebuild_model.py. An update task is in the same fold as the task whose articles it follows.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from benchmarks.inputs import Rows, convert_to_articles, read_table
from learned_scores import READING_CONSTRAINTS
from rebuild_model import TRAINING_SETS, is_training_cluster

from nutgraf import pipeline
from nutgraf.cli import terminal
from nutgraf.methods.learned.model import Model
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.training import examples, validation
from nutgraf.training.fit import fit_model

WORD_BUDGETS = {"duc2006": 250, "allsides_stories": 50, "multinews_extra": 230}  # otherwise 100
SCORE_COLUMNS = {"ROUGE-1 F1": 2, "ROUGE-2 F1": 5, "ROUGE-2 recall": 3}  # indices in a result of `score_models`


class Task(NamedTuple):
    corpus_name: str
    articles: list[Article]
    previous_articles: list[Article]
    references: list[str]
    query: str | None
    fold: int


def read_tasks(corpora_directory: Path, corpus_name: str) -> list[Task]:
    """Return the training clusters of `corpus_name` in `corpora_directory`, sorted by id."""
    tables: defaultdict[str, defaultdict[str, Rows]] = defaultdict(lambda: defaultdict(list))
    for table_name in ("documents", "earlier", "references", "queries"):
        if (corpora_directory / corpus_name / f"{table_name}.jsonl").exists():
            for row in read_table(corpora_directory, corpus_name, table_name):
                tables[row["cluster_id"]][table_name].append(row)
    tasks = []
    for cluster_id, rows in sorted(tables.items()):
        if is_training_cluster(corpus_name, cluster_id):
            articles, previous = convert_to_articles(rows["documents"]), convert_to_articles(rows["earlier"])
            references = sorted(row["text"] for row in rows["references"])
            query = min((row["query"] for row in rows["queries"]), default=None)
            fold = validation.assign_fold(previous or articles)
            tasks.append(Task(corpus_name, articles, previous, references, query, fold))
    return tasks


def fit_fold_models(tasks: list[Task]) -> list[Model]:
    """Return, for each fold, a model fitted from scratch to the `tasks` of the other folds."""
    parts = [
        (task.fold, examples.extract_examples(task.articles, task.references, settings, task.previous_articles))
        for task in tasks
        for settings in [Settings(query=task.query)]
    ]
    return [
        fit_model(examples.concatenate_examples([part for part_fold, part in parts if part and part_fold != fold]))
        for fold in range(validation.FOLD_COUNT)
    ]


def compute_mean_scores(tasks: list[Task], models: list[Model], settings: Settings) -> list[str]:
    """Return the formatted mean SCORE_COLUMNS of `tasks` under `settings`, each with its fold's element of `models`."""
    scores = [
        validation.score_models(
            task.articles,
            task.references,
            {"model": models[task.fold]},
            replace(settings, query=task.query),
            WORD_BUDGETS.get(task.corpus_name, 100),
            task.previous_articles,
        ).get("model", [0] * 6)[:6]
        for task in tasks
    ]
    return [f"{100 * mean:.2f}" for mean in np.mean(scores, axis=0)[list(SCORE_COLUMNS.values())]]


def main() -> None:
    """Print a row for each training set and variant."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora_directory = parser.parse_args().corpora
    tasks_by_corpus = {name: read_tasks(corpora_directory, name) for name in TRAINING_SETS}
    models = fit_fold_models([task for tasks in tasks_by_corpus.values() for task in tasks])
    settings = pipeline.load_settings(method="learned-coverage")
    constrained_settings = pipeline.load_settings(method="learned-coverage", **READING_CONSTRAINTS)
    lines = []
    for name, tasks in tasks_by_corpus.items():
        variants = {name: (tasks, settings), "  reading constraints": (tasks, constrained_settings)}
        if tasks[0].query:
            variants["  no query"] = [task._replace(query=None) for task in tasks], settings
        if tasks[0].previous_articles:
            variants["  no previous articles"] = [task._replace(previous_articles=[]) for task in tasks], settings
        for label, (variant_tasks, variant_settings) in variants.items():
            lines.append([label, *compute_mean_scores(variant_tasks, models, variant_settings)])
    terminal.print_table(["set", *SCORE_COLUMNS], lines, f"{validation.FOLD_COUNT}-fold cross-validation")


if __name__ == "__main__":
    main()
