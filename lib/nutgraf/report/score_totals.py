"""The ROUGE totals of a run."""

from collections import Counter, defaultdict
from itertools import chain
from typing import Any

from nutgraf.evaluation import METRICS, Score, format_signature
from nutgraf.evaluation.comparison import Comparison
from nutgraf.report.formatting import format_count

_EXTREME_CLUSTER_COUNT = 5
_EXAMPLE_ID_COUNT = 3


class ScoreAggregator:
    """Accumulates one row of COLUMNS per cluster. `word_limit` is the length at which the summaries were scored."""

    COLUMNS = ("unscored", "rules", "scores.method", *(f"scores.{name}" for name in Score._fields))

    def __init__(self, word_limit: int) -> None:
        self._word_limit = word_limit
        self._comparison = Comparison()
        self._tokenizer_counts: Counter[str] = Counter()
        self._unscored_counts: Counter[str] = Counter()
        self._example_ids: defaultdict[str, list[str]] = defaultdict(list)

    def add_cluster(
        self, cluster_id: str, unscored_reason: str | None, tokenizer: str, methods: list[str], *columns: list[float]
    ) -> None:
        """Add a cluster's values of COLUMNS. `methods` and each of `columns` have an element per method and metric."""
        if unscored_reason:
            self._unscored_counts[unscored_reason] += 1
            example_ids = sorted([*self._example_ids[unscored_reason], cluster_id])
            self._example_ids[unscored_reason] = example_ids[:_EXAMPLE_ID_COUNT]
            return
        self._tokenizer_counts[tokenizer] += 1
        scores, stride = list(zip(*columns, strict=True)), len(METRICS)
        self._comparison.add_cluster(
            cluster_id, {methods[i]: chain(*scores[i : i + stride]) for i in range(0, len(scores), stride)}
        )

    def build_evaluation(self) -> dict[str, Any]:
        """Return the `evaluation` object of run.json."""
        return {
            "signature": format_signature(self._word_limit, self._tokenizer_counts),
            "clusters": self._tokenizer_counts.total(),
            "unscored": {
                reason: {"clusters": count, "examples": self._example_ids[reason]}
                for reason, count in sorted(self._unscored_counts.items())
            },
            "methods": self._comparison.summarize_methods(),
            **self._comparison.find_extreme_clusters(_EXTREME_CLUSTER_COUNT),
        }


def describe_unscored_clusters(evaluation: Any) -> list[str]:
    """Return one phrase for each reason why clusters of `evaluation`, the object in run.json, have no score."""
    return [
        f"{format_count(entry['clusters'], 'cluster')} {reason}, such as {entry['examples'][0]!r}"
        for reason, entry in evaluation["unscored"].items()
    ]
