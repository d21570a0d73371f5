"""Cached ROUGE scores on the papers' corpora, for `paper_tables.py`."""

import json
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from nutgraf import pipeline
from nutgraf.evaluation import METRICS, References, Score
from nutgraf.methods import METHODS
from nutgraf.schema.records import Article

WORD_BUDGETS = {"duc2003": 100, "duc2004": 100, "duc2005": 250, "duc2006": 250, "duc2007": 250}


class Corpus:
    """The DUC corpus in `directory`. Raises SystemExit if a cluster has no reference."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.word_budget = WORD_BUDGETS[directory.name]
        self.year = directory.name.removeprefix("duc")
        self.articles = {
            cluster_id: [Article(row["doc_id"], row["text"], row.get("title"), row.get("date")) for row in rows]
            for cluster_id, rows in sorted(self._read_rows_by_cluster("documents").items())
        }
        self.queries = {
            cluster_id: rows[0]["query"] for cluster_id, rows in self._read_rows_by_cluster("queries").items()
        }
        self.references = {
            cluster_id: References([row["text"] for row in rows], self.word_budget, "en")
            for cluster_id, rows in self._read_rows_by_cluster("references").items()
        }
        if unreferenced_ids := self.articles.keys() - self.references.keys():
            raise SystemExit(f"{directory / 'references.jsonl'} has no reference for cluster {min(unreferenced_ids)}")
        self._scores: dict[str, np.ndarray] = {}

    def _read_rows_by_cluster(self, name: str) -> dict[str, list[dict[str, Any]]]:
        """Return the rows of `name`.jsonl keyed by cluster id, or no rows if the file does not exist."""
        file, rows_by_cluster = self.directory / f"{name}.jsonl", defaultdict(list)
        for row in map(json.loads, file.read_bytes().splitlines() if file.exists() else ()):
            rows_by_cluster[row["cluster_id"]].append(row)
        return rows_by_cluster

    @cached_property
    def outputs(self) -> dict[str, dict[str, str]]:
        """Other systems' published summaries, by system and cluster."""
        texts_by_system: dict[str, dict[str, str]] = defaultdict(dict)
        for cluster_id, rows in self._read_rows_by_cluster("systems").items():
            for row in rows:
                texts_by_system[row["system"]][cluster_id] = row["text"]
        return dict(texts_by_system)

    def has_system(self, system: str) -> bool:
        """Return whether `system` is a nutgraf method or has published summaries in this corpus."""
        return system.split()[0] in METHODS or system in self.outputs

    def get_scores(self, system: str, metric: str = "rouge-2", measure: str = "f1") -> np.ndarray:
        """Return the `measure` of `metric` for `system`, times 100, with one element per cluster in order of id.

        `system` names a published output, or a method followed by any number of `parameter=value`.
        """
        if system not in self._scores:
            texts = self.outputs.get(system) or self._summarize_clusters(*system.split())
            scores = [self.references[cluster_id].score(texts.get(cluster_id, "")) for cluster_id in self.articles]
            self._scores[system] = 100 * np.array([[score[name] for name in METRICS] for score in scores])
        return self._scores[system][:, METRICS.index(metric), Score._fields.index(measure)]

    def _summarize_clusters(self, method: str, *overrides: str) -> dict[str, str]:
        """Return the summary text of each cluster by `method`, keyed by cluster id. Raises SystemExit if one fails.

        Each of `overrides` is `parameter=value`, with a JSON value.
        """
        parameters = {name: json.loads(value) for name, value in (override.split("=") for override in overrides)}
        settings = pipeline.load_settings(method=method, words=self.word_budget, parameters={method: parameters})
        texts = {}
        for cluster_id, articles in self.articles.items():
            (summary,) = pipeline.summarize_cluster(articles, settings, self.queries.get(cluster_id))
            if summary.status != "ok":
                raise SystemExit(f"{method} gave no summary of {cluster_id} in {self.directory}: {summary.message}")
            texts[cluster_id] = summary.text
        return texts


def find_corpora(directory: Path) -> dict[str, Corpus]:
    """Return the corpora of WORD_BUDGETS that exist in `directory`, keyed by name."""
    return {name: Corpus(directory / name) for name in WORD_BUDGETS if (directory / name / "documents.jsonl").exists()}
