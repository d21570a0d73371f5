"""JSON Lines."""

from pyspark.sql import DataFrame


def write_table(frame: DataFrame, uri: str) -> None:
    """Write `frame` to the new directory `uri` as JSON Lines, with every key in every record."""
    frame.write.json(uri, ignoreNullFields=False)
