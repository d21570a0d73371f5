"""Rebuild the packaged headline model.

    .venv/bin/python scripts/rebuild_headline_model.py CORPORA

CORPORA is as for benchmark.py. Run this after the default method changes, because its summaries are inputs.

headline_labels.jsonl has model-labelled judgments, a cluster on each line. A title is `[index into doc_ids, grade]`,
and a sentence `[index into doc_ids, start offset, grade, complete endings, other endings]`. The grade is 2 for the main
event, 1 for a secondary one, 0 for anything else and null if not judged. An ending is a character count from the start.
"""

import argparse
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.inputs import convert_to_articles, read_clusters
from composition.optimization import fit_logistic, fit_network
from scipy import sparse

from nutgraf import pipeline
from nutgraf.headlines import model
from nutgraf.headlines.candidates import TITLE, Candidates, build_candidates
from nutgraf.headlines.completeness import find_defect
from nutgraf.headlines.compression import build_draft, extract_ending_features
from nutgraf.headlines.endings import HASH_BITS
from nutgraf.methods import METHODS
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.schema.records import Article
from nutgraf.text.cluster import Cluster

LABEL_FILE = Path(__file__).with_name("headline_labels.jsonl")
GRADE_PROBABILITIES = (0, 0.4, 1)
L2_PENALTY = 5.0
DEFECT_SCALE = 8.0  # weakens the penalty on the weights of defects

type Labels = dict[str, Any]  # a line of LABEL_FILE
type Ending = tuple[IntArray, FloatArray, str, bool]  # feature ids, their values, defect, whether it is complete


@cache
def index_clusters(corpora: Path, name: str) -> dict[str, list[Article]]:
    """Return the articles of the corpus `name` in the directory `corpora`, by cluster id."""
    return {rows[0]["cluster_id"]: convert_to_articles(rows) for rows in read_clusters(corpora, name)}


def analyse_articles(articles: list[Article]) -> tuple[Cluster, Candidates]:
    """Return the cluster of `articles`, and the headline candidates for its default summary."""
    cluster, method = pipeline.analyse_cluster(articles, "en"), METHODS["learned"]
    summary = method.select(cluster, pipeline.load_settings(), method.parameters).sentences
    return cluster, build_candidates(cluster, summary, len(cluster))


def iterate_grades(labels: Labels, cluster: Cluster, candidates: Candidates) -> Iterator[tuple[FloatArray, float]]:
    """Yield (features, target probability) for each of the `candidates` of `cluster` that `labels` grades."""
    grades: dict[tuple[str, int | None], int | None]
    grades = {(labels["doc_ids"][article], None): grade for article, grade in labels["titles"]}
    grades |= {(labels["doc_ids"][article], start): grade for article, start, grade, _, _ in labels["sentences"]}
    for (article, sentence, position, _, _), features in zip(candidates.rows, candidates.features, strict=True):
        key = (cluster.articles[article].doc_id, None) if position == TITLE else cluster.get_source(sentence)[:2]
        if (grade := grades.get(key)) is not None:
            yield features, GRADE_PROBABILITIES[grade]


def iterate_labelled_endings(labels: Labels, cluster: Cluster, candidates: Candidates) -> Iterator[Ending]:
    """Yield the endings in `cluster` that `labels` judges, with features from the term weights of `candidates`."""
    sentences = {cluster.get_source(sentence)[:2]: sentence for sentence in range(len(cluster))}
    for article, start, _, complete, others in labels["sentences"]:
        if (sentence := sentences.get((labels["doc_ids"][article], start))) is not None:
            draft = build_draft(cluster, sentence)
            origin = cluster.tokens.starts[cluster.token_offsets[sentence]]
            features = (
                extract_ending_features(cluster, draft, candidates.term_weights) if draft.word_counts else ((), ())
            )
            for end, feature_ids, values in zip(draft.word_counts, *features, strict=True):
                if (length := cluster.tokens.ends[draft.tokens.indices[end - 1]] - origin) in complete + others:
                    yield feature_ids, values, find_defect(draft.tokens, end), length in complete


def fit_ending_weights(endings: list[Ending]) -> dict[str, Any]:
    """Return the arrays of the logistic model of `endings`, by their names in the model file."""
    feature_ids, values, defects, targets = map(np.array, zip(*endings, strict=True))
    names = np.setdiff1d(defects, [""])
    rows = np.arange(len(endings)).repeat(values.shape[1])
    hashed = sparse.csr_array((values.ravel(), (rows, feature_ids.ravel())), (len(endings), 2**HASH_BITS))
    inputs = sparse.hstack([hashed, DEFECT_SCALE * (defects[:, None] == names)], "csr")
    weights, defect_weights = np.split(fit_logistic(inputs, targets, L2_PENALTY).astype(np.float32), [2**HASH_BITS])
    defect_weights = np.minimum(DEFECT_SCALE * defect_weights, 0)
    return {"ending_weights": weights, "defect_names": names, "defect_weights": defect_weights}


def main() -> None:
    """Train on the corpora that the command line names, and write the model into the package."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    grades: list[tuple[FloatArray, float]] = []
    endings: list[Ending] = []
    for labels in map(json.loads, LABEL_FILE.read_text().splitlines()):
        articles = index_clusters(corpora, labels["set"])[labels["cluster_id"]]
        untitled = analyse_articles([article._replace(title=None) for article in articles])
        endings += iterate_labelled_endings(labels, *untitled)
        grades += iterate_grades(labels, *untitled)
        if labels["titles"]:
            grades += iterate_grades(labels, *analyse_articles(articles))
    inputs, targets = (np.array(column, np.float32) for column in zip(*grades, strict=True))
    arrays = fit_ending_weights(endings) | fit_network(inputs, targets[:, None], 8, 12, 1.0).to_arrays("candidate")
    with model.MODEL_FILE.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, format_version=model.FORMAT_VERSION, **arrays)
    print(f"trained on {len(grades):,} candidates and {len(endings):,} endings")


if __name__ == "__main__":
    main()
