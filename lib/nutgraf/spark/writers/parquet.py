"""Parquet."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.schema.tables import FORMAT_VERSION
from nutgraf.spark.runtime.sql import quote_identifier


def write_table(frame: DataFrame, uri: str) -> None:
    """Write `frame` to the new directory `uri` as Parquet, with the format version in each file's footer."""
    first, *others = (F.col(quote_identifier(name)) for name in frame.columns)
    frame.select(first.alias(frame.columns[0], metadata={"nutgraf_format": FORMAT_VERSION}), *others).write.parquet(uri)
