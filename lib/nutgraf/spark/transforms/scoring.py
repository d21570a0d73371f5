"""The stage of `evaluate`: finished summaries, of any system, scored against their references."""

from functools import partial

from pyspark.sql import DataFrame

from nutgraf.schema.tables import REPORT_ENTRY
from nutgraf.spark.runtime.partitioning import map_clusters
from nutgraf.tasks.scoring import evaluate_cluster


def score_summaries(summaries: DataFrame, references: DataFrame, word_limit: int, language: str | None) -> DataFrame:
    """Return a REPORT_ENTRY row for each cluster of `summaries` or `references`, scored at `word_limit` words.

    `language` overrides the summaries' own column.
    """
    rows = summaries.unionByName(references, allowMissingColumns=True)
    return map_clusters(rows, partial(evaluate_cluster, word_limit, language), REPORT_ENTRY)
