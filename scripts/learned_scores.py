"""The test scores of both learned methods, beside `lead`, published outputs and the ablations of `learned-coverage`.

    .venv/bin/python scripts/learned_scores.py CORPORA

CORPORA holds duc2004 (with systems.jsonl), allsides_stories and multinews_extra. No cluster that trains the concept
model is scored.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.inputs import convert_to_articles, read_clusters, read_table
from rebuild_model import is_training_cluster

from nutgraf import pipeline
from nutgraf.cli import terminal
from nutgraf.evaluation import References
from nutgraf.evaluation.statistics import compute_wilcoxon_p_value
from nutgraf.methods import learned
from nutgraf.methods.learned.concept_aggregates import ARTICLE_FRACTION
from nutgraf.methods.learned.concept_features import FIXED_POINT_SCALE
from nutgraf.schema.records import Article

METRICS = ["rouge-1", "rouge-2", "rouge-su4"]
READING_CONSTRAINTS: dict[str, Any] = {"readable": True, "threshold": 0.9, "context_cost": 4, "word_weight": 0.35}
System = Callable[[str, list[Article]], str]


def make_method_system(name: str, word_budget: int, **overrides: Any) -> System:
    """Return a system that summarizes in `word_budget` words with method `name` and the settings in `overrides`."""
    settings = pipeline.load_settings(method=name, words=word_budget, **overrides)
    return lambda _, cluster: pipeline.summarize_cluster(cluster, settings)[0].text


def make_frequency_system(word_budget: int) -> System:
    """Return `learned-coverage` at `word_budget`, with each concept's article fraction as its probability."""
    settings = pipeline.load_settings(method="learned-coverage", words=word_budget)

    def summarize_articles(_: str, cluster: list[Article]) -> str:
        prepared = learned.prepare_cluster(pipeline.analyse_cluster(cluster), word_budget, None, verbatim=False)
        probabilities = (prepared.concepts.build_inputs()[:, ARTICLE_FRACTION].astype(float) / FIXED_POINT_SCALE) ** 2
        selection = learned.select_from_prepared(
            prepared, probabilities, settings, settings.parameters["learned-coverage"]
        )
        return "\n".join(selection.texts[sentence] for sentence in selection.sentences)

    return summarize_articles


def make_systems(word_budget: int) -> dict[str, System]:
    """Return both learned methods, the ablations of `learned-coverage` and `lead` at `word_budget`, by label."""
    return {
        "learned": make_method_system("learned", word_budget),
        "learned-coverage": make_method_system("learned-coverage", word_budget),
        "  counted weights": make_frequency_system(word_budget),
        "  reading constraints": make_method_system("learned-coverage", word_budget, **READING_CONSTRAINTS),
        "  no trimming": make_method_system("learned-coverage", word_budget, verbatim=True),
        "lead": make_method_system("lead", word_budget),
    }


def load_published_system(corpora_directory: Path, system: str) -> System:
    """Return a system that looks up the published DUC 2004 summaries of `system` in `corpora_directory`."""
    texts = {
        row["cluster_id"]: row["text"]
        for row in read_table(corpora_directory, "duc2004", "systems")
        if row["system"] == system
    }
    return lambda cluster_id, _: texts[cluster_id]


def print_comparison(
    corpora_directory: Path, name: str, prefix: str, word_budget: int, systems: dict[str, System]
) -> None:
    """Print the mean ROUGE F1 of `systems` at `word_budget`, and Wilcoxon p-values against `learned`.

    The clusters are those of data set `name` whose ids start with `prefix`, except training clusters.
    """
    stories = {
        rows[0]["cluster_id"]: convert_to_articles(rows)
        for rows in read_clusters(corpora_directory, name, prefix)
        if not is_training_cluster(name, rows[0]["cluster_id"])
    }
    rows = list(read_table(corpora_directory, name, "references"))
    references = {key: References([r["text"] for r in rows if r["cluster_id"] == key], word_budget) for key in stories}
    scores = {}
    for label, system in systems.items():
        cluster_scores = (references[key].score(system(key, cluster), METRICS) for key, cluster in stories.items())
        scores[label] = 100 * np.array([[score[metric].f1 for metric in METRICS] for score in cluster_scores])
    lines = [
        [label, *(f"{mean:.2f}" for mean in values.mean(axis=0))]
        + [
            f"{compute_wilcoxon_p_value(column):.3f}" if label != "learned" else ""
            for column in (scores["learned"] - values).T
        ]
        for label, values in scores.items()
    ]
    title = f"\n{name} {prefix}: F1 on {len(stories)} clusters at {word_budget} words; p is paired, against learned"
    terminal.print_table(["system", *METRICS, *(f"p {metric}" for metric in METRICS)], lines, title)


def main() -> None:
    """Print the comparison tables for DUC 2004, and for web news at 50, 100 and 230 words."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora_directory = parser.parse_args().corpora
    published = {name: load_published_system(corpora_directory, name) for name in ("ICSISumm", "DPP")}
    print_comparison(corpora_directory, "duc2004", "", 100, make_systems(100) | published)
    for word_budget in (50, 100):
        print_comparison(corpora_directory, "allsides_stories", "test", word_budget, make_systems(word_budget))
    print_comparison(corpora_directory, "multinews_extra", "", 230, make_systems(230))


if __name__ == "__main__":
    main()
