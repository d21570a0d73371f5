"""The stages of `train`: examples and cross-validated scores are computed where the articles are."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.methods.learned.concept_features import INPUT_COUNT
from nutgraf.methods.learned.model import Model
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.spark.runtime.artifacts import distribute_artifacts
from nutgraf.spark.runtime.partitioning import map_clusters, reject_oversized_clusters
from nutgraf.tasks import training
from nutgraf.training.examples import Examples

MAX_CLUSTERS = 5000  # the model stops improving well before this, which bounds the driver's memory


def select_training_rows(
    records: DataFrame, references: DataFrame, queries: DataFrame | None, previous: DataFrame | None
) -> DataFrame:
    """Return the rows of `records`, `references` and `queries` for at most MAX_CLUSTERS clusters with references.

    The articles of `previous` are included, with `is_previous` true. The result is partitioned by cluster.
    """
    articles = _select_articles(records, is_previous=False)
    references = references.where(F.col("text").rlike(r"\S")).select("cluster_id", F.col("text").alias("reference"))
    labelled_ids = references.select("cluster_id").intersect(articles.select("cluster_id"))
    sampled_ids = labelled_ids.orderBy(F.md5("cluster_id")).limit(MAX_CLUSTERS)
    rows = articles.unionByName(references, allowMissingColumns=True)
    rows = rows.withColumn("query", F.lit(None).cast("string"))
    if previous is not None:
        rows = rows.unionByName(_select_articles(previous, is_previous=True), allowMissingColumns=True)
    if queries is not None:
        rows = rows.unionByName(queries, allowMissingColumns=True)
    return reject_oversized_clusters(rows.join(F.broadcast(sampled_ids), "cluster_id", "left_semi"))


def _select_articles(records: DataFrame, is_previous: bool) -> DataFrame:
    """Return the valid rows of `records`, with the constant column `is_previous`."""
    columns = "cluster_id", *Article._fields, "reason", F.lit(is_previous).alias("is_previous")
    return records.where(F.col("reason").isNull()).select(*columns)


def collect_examples(rows: DataFrame, settings: Settings) -> list[tuple[int, Examples]]:
    """Return the fold and the examples of each cluster of `rows`, from `select_training_rows`, in order of id.

    A cluster with no example is omitted.
    """
    function = distribute_artifacts(rows, settings).bind_function(training.generate_example_rows)
    results = map_clusters(rows, function, training.EXAMPLE_SCHEMA, is_partitioned=True)
    return [
        (
            fold,
            Examples(
                np.frombuffer(inputs, np.int16).reshape(-1, INPUT_COUNT),
                np.frombuffer(targets, np.float32),
                np.frombuffer(weights, np.float32),
            ),
        )
        for _, fold, inputs, targets, weights in sorted(results.toLocalIterator(prefetchPartitions=True))
    ]


def collect_scores(
    rows: DataFrame, models_by_fold: Mapping[int, Mapping[str, Model]], settings: Settings, word_budget: int | None
) -> list[tuple[str, dict[str, list[float]]]]:
    """Return each cluster id of `rows`, in order, with its ROUGE scores by model name under its fold's models.

    A cluster with no article, or whose fold has no models, is omitted. A `word_budget` of None means the mean length of
    the cluster's references.
    """
    function = distribute_artifacts(rows, settings).bind_function(training.generate_score_rows)
    results = map_clusters(rows, partial(function, models_by_fold, word_budget), training.SCORE_SCHEMA, True)
    return sorted((cluster_id, dict(scores)) for cluster_id, scores in results.collect())
