"""The table and the overview of the `stories` job."""

from typing import Any, NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.schema.columns import rename_cluster_columns
from nutgraf.schema.tables import REJECTED_COLUMNS

_PREVIEW_STORY_COUNT = 5


class StoryOverview(NamedTuple):
    counts: dict[str, int]  # `used`, `clusters` and `single_articles`
    largest_stories: list[dict[str, Any]]  # `articles`, `first_date`, `last_date` and `headline`
    note_counts: list[tuple[str, int]]


def select_story_columns(records: DataFrame) -> DataFrame:
    """Return the columns of `records` that the other functions here read. `records` has an `original` struct."""
    headline = "substr(coalesce(title, text), 1, 80) AS headline"
    return records.selectExpr(*REJECTED_COLUMNS, "original", "date", "note", headline)


def build_article_table(records: DataFrame) -> DataFrame:
    """Return the result of `attach_story_ids` for the valid rows of `records`."""
    return attach_story_ids(records.where("reason IS NULL"))


def attach_story_ids(records: DataFrame) -> DataFrame:
    """Return the input's own columns, from the `original` struct of `records`, and `cluster_id`.

    An input column that readers would take for `cluster_id` gets the prefix `input_`.
    """
    table = records.select("original.*", "cluster_id")
    return table.toDF(*rename_cluster_columns(table.columns[:-1]), "cluster_id")


def collect_overview(records: DataFrame) -> StoryOverview:
    """Return the story counts, the largest stories and the note counts of the valid rows of `records`."""
    valid = records.where("reason IS NULL")
    aggregates = (
        "count(*) AS articles",
        "min(date) AS first_date",
        "max(date) AS last_date",
        "min(headline) AS headline",
    )
    stories = valid.groupBy("cluster_id").agg(*map(F.expr, aggregates))
    counts = stories.selectExpr(
        "coalesce(sum(articles), 0) AS used", "count(*) AS clusters", "count_if(articles = 1) AS single_articles"
    )
    return StoryOverview(
        counts.collect()[0].asDict(),
        [row.asDict() for row in stories.orderBy(F.desc("articles"), "cluster_id").take(_PREVIEW_STORY_COUNT)],
        sorted((note, count) for note, count in valid.groupBy("note").count().collect() if note),
    )
