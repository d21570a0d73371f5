"""Readers from an input path to a DataFrame with the canonical column names."""

from nutgraf.settings.reading import ReadOptions
from nutgraf.spark.readers.auxiliary_tables import read_queries, read_references, read_summaries
from nutgraf.spark.readers.validation import Articles, read_article_frame, read_articles

__all__ = [
    "Articles",
    "ReadOptions",
    "read_article_frame",
    "read_articles",
    "read_queries",
    "read_references",
    "read_summaries",
]
