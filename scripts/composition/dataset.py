"""The model-labelled judgments, joined to the corpora that they index."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from benchmarks.inputs import read_table

from composition.judgments import Judgment, generate_judgments
from nutgraf.methods.composition.candidates import build_candidates, prepare_cluster
from nutgraf.methods.learned.concept_features import extract_concept_features
from nutgraf.methods.learned.model import load_model
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.numeric.arrays import FloatArray
from nutgraf.pipeline import analyse_cluster
from nutgraf.schema.records import Article
from nutgraf.text.cluster import Cluster

LABEL_DIRECTORY = Path(__file__).with_name("labels")
FOLD_COUNT = 4
WORD_BUDGET = 100
LABEL_FILES = ("steps.jsonl", "summaries.jsonl", "sentences.jsonl")
UPDATE_LABEL_FILE = "updates.jsonl"


@dataclass
class LabelledCluster:
    file_name: str
    labels: dict[str, Any]  # a line of that file
    prepared: PreparedCluster  # its candidates are the method's own and the labelled sentences
    probabilities: FloatArray
    candidates: list[int]  # by element of `labels["sentences"]`; -1 if the text no longer has that sentence

    @property
    def fold(self) -> int:
        return crc32(self.labels["cluster_id"].encode()) % FOLD_COUNT

    @property
    def wording_variants(self) -> tuple[bool, ...]:
        """Return whether to use the wording, for each copy: some clusters also stand in for other languages."""
        return (True, False) if crc32(repr(self.labels["doc_ids"]).encode()) % 5 == 0 else (True,)

    @cached_property
    def judgments(self) -> list[Judgment]:
        """Return the judgments of `labels` in terms of candidates, without those of a sentence that is gone."""
        judgments = (
            Judgment(tuple(self.candidates[index] for index in prefix), self.candidates[sentence], label, offsets)
            for prefix, sentence, label, offsets in generate_judgments(self.labels)
        )
        return [judgment for judgment in judgments if -1 not in (*judgment.prefix, judgment.sentence)]


def read_labelled_clusters(corpora: Path, file_names: Sequence[str]) -> Iterator[LabelledCluster]:
    """Yield the clusters of the label files `file_names`, with their articles from the directory `corpora`."""
    for file_name in file_names:
        for labels in map(json.loads, (LABEL_DIRECTORY / file_name).read_text().splitlines()):
            articles, previous = (
                [_index_articles(corpora, labels["set"])[doc_id] for doc_id in labels.get(field, ())]
                for field in ("doc_ids", "previous_ids")
            )
            if labels.get("is_bare"):
                articles, previous = (
                    [a._replace(title=None, date=None) for a in part] for part in (articles, previous)
                )
            yield _prepare_labelled(file_name, labels, analyse_cluster(articles, "en", None, previous))


@cache
def _index_articles(corpora: Path, name: str) -> dict[str, Article]:
    return {
        row["doc_id"]: Article(row["doc_id"], row["text"], row.get("title"), row.get("date"))
        for row in read_table(corpora, name)
    }


def _prepare_labelled(file_name: str, labels: dict[str, Any], cluster: Cluster) -> LabelledCluster:
    prepared = prepare_cluster(cluster, WORD_BUDGET, None, verbatim=False)
    by_end = {cluster.get_source(sentence)[::2]: sentence for sentence in range(len(cluster))}
    labelled = [by_end.get((labels["doc_ids"][article], end), -1) for article, _, end, *_ in labels["sentences"]]
    indices = np.setdiff1d(np.union1d(prepared.candidates.sentences, labelled), [-1])
    candidates = build_candidates(cluster, indices, WORD_BUDGET, verbatim=False)
    assert candidates
    concepts = extract_concept_features(cluster, prepared.sentence_features, candidates, WORD_BUDGET)
    prepared = prepared._replace(candidates=candidates, concepts=concepts)
    probabilities = load_model(None).predict_concepts(concepts)
    by_sentence = {sentence: row for row, sentence in enumerate(candidates.sentences.tolist())}
    return LabelledCluster(file_name, labels, prepared, probabilities, [by_sentence.get(s, -1) for s in labelled])
