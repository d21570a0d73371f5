"""The comparison of methods: mean scores, confidence intervals and significance tests against the best method."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest, nsmallest
from typing import Any

import numpy as np

from nutgraf.evaluation.scorer import METRICS, Score
from nutgraf.evaluation.statistics import compute_bootstrap_interval, compute_wilcoxon_p_value

RANKING_METRIC = "rouge-2"
_F1_INDEX = Score._fields.index("f1")


class Comparison:
    """Accumulates the scores of several methods by cluster, using 64 bytes per summary."""

    def __init__(self) -> None:
        self._cluster_ids: list[str] = []
        self._cluster_indices: defaultdict[str, array] = defaultdict(lambda: array("i"))
        self._scores: defaultdict[str, array] = defaultdict(lambda: array("f"))

    def add_cluster(self, cluster_id: str, scores: Mapping[str, Iterable[float]]) -> None:
        """Record the `scores` of the cluster `cluster_id`, keyed by method. Call it once per cluster.

        A method's scores are recall, precision and F1 for each of METRICS in order.
        """
        for method, values in scores.items():
            self._cluster_indices[method].append(len(self._cluster_ids))
            self._scores[method].extend(values)
        self._cluster_ids.append(cluster_id)

    def summarize_methods(self) -> list[dict[str, Any]]:
        """Return one JSON-serializable entry per method, in descending order of mean ROUGE-2 F1.

        An entry has `method`, `clusters` (the number scored) and, under each of METRICS, the result of
        `_summarize_metric`.
        """
        if not self._scores:
            return []
        best_methods = {metric: self._rank_methods(metric)[0] for metric in METRICS}
        return [
            {"method": method, "clusters": len(self._cluster_indices[method])}
            | {metric: self._summarize_metric(method, metric, best_methods[metric]) for metric in METRICS}
            for method in self._rank_methods(RANKING_METRIC)
        ]

    def find_extreme_clusters(self, max_count: int) -> dict[str, list[dict[str, Any]]]:
        """Return the `best` and `worst` clusters of the top-ranked method by ROUGE-2 F1, up to `max_count` of each.

        Each element has `cluster_id` and `f1`. The two lists are disjoint.
        """
        if not self._scores:
            return {"best": [], "worst": []}
        method = self._rank_methods(RANKING_METRIC)[0]
        f1 = self._get_scores(method, RANKING_METRIC)[:, _F1_INDEX].tolist()
        pairs = list(zip(f1, (self._cluster_ids[index] for index in self._cluster_indices[method]), strict=True))
        best, worst = (
            nlargest(min(max_count, (len(pairs) + 1) // 2), pairs),
            nsmallest(min(max_count, len(pairs) // 2), pairs),
        )
        return {
            name: [{"cluster_id": cluster_id, "f1": round(value, 6)} for value, cluster_id in extreme_pairs]
            for name, extreme_pairs in (("best", best), ("worst", worst))
        }

    def _get_scores(self, method: str, metric: str) -> np.ndarray:
        """Return the scores of `method` on `metric`: one row per scored cluster, one column per field of Score."""
        return np.asarray(self._scores[method]).reshape(-1, len(METRICS), len(Score._fields))[:, METRICS.index(metric)]

    def _rank_methods(self, metric: str) -> list[str]:
        """Return the method names in descending order of mean F1 on `metric`, breaking ties by name."""
        return sorted(
            self._scores, key=lambda method: (-_compute_mean(self._get_scores(method, metric)[:, _F1_INDEX]), method)
        )

    def _summarize_metric(self, method: str, metric: str, best_method: str) -> dict[str, Any]:
        """Return the `recall`, `precision` and `f1` estimates of `method` on `metric`, with `best` and `p`.

        `best` is whether `method` is `best_method`; `p` is the p-value against `best_method`, or None if there is no
        test.
        """
        estimates = {
            name: _estimate_mean(v) for name, v in zip(Score._fields, self._get_scores(method, metric).T, strict=True)
        }
        p_value = None if method == best_method else self._compute_p_value(method, best_method, metric)
        return estimates | {"best": method == best_method, "p": p_value}

    def _compute_p_value(self, method: str, other_method: str, metric: str) -> float | None:
        """Return the Wilcoxon p-value of the two methods' F1 on their common clusters, or None if there are none."""
        common_indices, method_rows, other_rows = np.intersect1d(
            self._cluster_indices[method], self._cluster_indices[other_method], assume_unique=True, return_indices=True
        )
        differences = (
            self._get_scores(method, metric)[method_rows, _F1_INDEX]
            - self._get_scores(other_method, metric)[other_rows, _F1_INDEX]
        )
        return compute_wilcoxon_p_value(differences) if len(common_indices) else None


def _compute_mean(values: np.ndarray) -> float:
    """Return the mean of `values`, rounded to 6 decimals."""
    return round(float(values.mean(dtype=np.float64)), 6)


def _estimate_mean(values: np.ndarray) -> dict[str, float]:
    """Return the `mean` of `values` and the `low` and `high` limits of its bootstrap interval."""
    low, high = compute_bootstrap_interval(values)
    return {"mean": _compute_mean(values), "low": round(low, 6), "high": round(high, 6)}
