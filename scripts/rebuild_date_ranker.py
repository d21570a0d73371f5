"""Cross-validate the date ranker of timelines by topic, then train it on every topic and replace the packaged one.

    .venv/bin/python scripts/rebuild_date_ranker.py CORPORA [--dry-run]

CORPORA/entities holds documents.jsonl, queries.jsonl and timelines.jsonl (cluster_id and date).
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from nutgraf.numeric.arrays import BoolArray, FloatArray
from nutgraf.schema.records import Article
from nutgraf.settings.timeline import TimelineOptions
from nutgraf.timelines import builder, retrieval
from nutgraf.timelines.date_features import CandidateDays
from nutgraf.timelines.date_ranker import PACKAGED_RANKER_FILE, DateRanker
from nutgraf.timelines.subject_analysis import SubjectAnalysis

L2_PENALTY = 1.0


class Topic(NamedTuple):
    analysis: SubjectAnalysis
    options: TimelineOptions  # the reference's number of dates, and its first and last date as bounds
    reference_dates: set[str]
    candidates: CandidateDays
    labels: BoolArray  # by candidate


def read_rows_by_cluster(file: Path) -> dict[str, list[dict[str, Any]]]:
    """Return the rows of the JSON Lines `file`, by `cluster_id`."""
    rows = defaultdict(list)
    for row in map(json.loads, file.read_bytes().splitlines()):
        rows[row["cluster_id"]].append(row)
    return rows


def load_topics(directory: Path, has_query: bool) -> list[Topic]:
    """Return the analysed topics of the corpus in `directory`, with their queries if `has_query`."""
    documents, queries, timelines = (
        read_rows_by_cluster(directory / f"{name}.jsonl") for name in ("documents", "queries", "timelines")
    )
    topics = []
    for name, rows in documents.items():
        dates = {row["date"] for row in timelines[name]}
        query = queries[name][0]["query"] if has_query else None
        options = TimelineOptions(query=query, dates=len(dates), since=min(dates), until=max(dates))
        articles = [Article(row["doc_id"], row["text"], date=row["date"]) for row in rows]
        if query:
            articles = retrieval.retrieve_articles(articles, retrieval.compile_query(query, None))
        analysis = builder.analyse_subject(articles, options)
        candidates = builder.find_candidate_days(analysis, options)
        labels = np.isin(candidates.days, [date.fromisoformat(text).toordinal() for text in dates])
        topics.append(Topic(analysis, options, dates, candidates, labels))
    return topics


def fit_ranker(topics: list[Topic]) -> DateRanker:
    """Return the L2-regularized logistic regression of the labels of `topics` on their features."""
    features = np.concatenate([topic.candidates.features for topic in topics])
    labels = np.concatenate([topic.labels for topic in topics])

    def compute_loss(parameters: FloatArray) -> tuple[float, FloatArray]:
        weights, logits = parameters[1:], parameters[0] + features @ parameters[1:]
        errors = expit(logits) - labels
        loss = (np.logaddexp(0, logits) - labels * logits).sum() + L2_PENALTY * weights @ weights / 2
        return loss, np.concatenate(([errors.sum()], errors @ features + L2_PENALTY * weights))

    parameters = minimize(compute_loss, np.zeros(features.shape[1] + 1), jac=True, method="L-BFGS-B").x.round(3)
    return DateRanker(parameters[1:], parameters.item(0))


def compute_date_f1(topic: Topic, ranker: DateRanker, is_bounded: bool) -> float:
    """Return the Date-F1 of the timeline of `topic` under `ranker`, within the reference's range if `is_bounded`."""
    options = topic.options if is_bounded else replace(topic.options, since=None, until=None)
    candidates = builder.find_candidate_days(topic.analysis, options)
    dates = {entry.date for entry in builder.select_entries(topic.analysis, candidates, ranker, options)}
    return 2 * len(dates & topic.reference_dates) / (len(dates) + len(topic.reference_dates))


def main() -> None:
    """Print the leave-one-topic-out Date-F1, and write the ranker unless `--dry-run` is given."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="leave the packaged ranker as it is")
    arguments = parser.parse_args()
    topics = load_topics(arguments.corpora / "entities", has_query=True)
    rankers = [fit_ranker(topics[:index] + topics[index + 1 :]) for index in range(len(topics))]
    conditions = {
        "query, the reference's range": (topics, True),
        "query, any date": (topics, False),
        "no query, the reference's range": (load_topics(arguments.corpora / "entities", has_query=False), True),
    }
    for label, (test_topics, is_bounded) in conditions.items():
        scores = [compute_date_f1(*pair, is_bounded) for pair in zip(test_topics, rankers, strict=True)]
        standard_error = np.std(scores, ddof=1) / len(scores) ** 0.5
        print(f"{label:<32} Date-F1 {np.mean(scores):.3f}, standard error {standard_error:.3f}, {len(scores)} topics")
    if not arguments.dry_run:
        fit_ranker(topics).save(PACKAGED_RANKER_FILE)


if __name__ == "__main__":
    main()
