"""CSV that a spreadsheet opens as UTF-8 text, with no cell evaluated as a formula."""

import re

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, MapType, StringType, StructField, StructType

from nutgraf.schema.tables import CSV_FORMULA
from nutgraf.spark.runtime.sql import quote_identifier

_OPTIONS = {"header": "true", "escape": '"', "ignoreLeadingWhiteSpace": "false", "ignoreTrailingWhiteSpace": "false"}


def write_table(frame: DataFrame, uri: str) -> None:
    """Write `frame` to the new directory `uri` as CSV, with nested columns as JSON."""
    names = [re.sub(f"^(?={CSV_FORMULA})", "'", name) for name in frame.columns]
    names[0] = "\ufeff" + names[0]  # without a byte order mark, Excel does not read UTF-8
    cells = [_convert_to_cell(field).alias(name) for field, name in zip(frame.schema, names, strict=True)]
    frame.select(*cells).write.options(**_OPTIONS).csv(uri)


def _convert_to_cell(field: StructField) -> Column:
    """Return the column `field` for CSV: JSON if it is nested, and with an apostrophe before a formula string."""
    column = F.col(quote_identifier(field.name))
    if isinstance(field.dataType, ArrayType | MapType | StructType):
        return F.to_json(column)
    return F.regexp_replace(column, f"^(?={CSV_FORMULA})", "'") if isinstance(field.dataType, StringType) else column
