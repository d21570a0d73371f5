"""Mapping of typed columns to the canonical names. The values are not yet validated."""

from collections.abc import Iterator
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, StructType

from nutgraf.errors import InputError
from nutgraf.schema.columns import MAX_PATH_DEPTH, InputSchema
from nutgraf.schema.records import TRIMMED_CHARACTERS
from nutgraf.spark.runtime import sql

_TEXT_TYPES = ("string", "varchar", "char", "binary", "void")
_NESTED_TYPES = ("array", "map", "struct")


@dataclass(frozen=True)
class MappedRecords:
    """A reader's result. `frame` has the schema's columns, `source`, `reason`, `record` and optionally `original`."""

    frame: DataFrame
    has_cluster_ids: bool
    is_normalized: bool = False  # titles and dates are converted, and the text is valid UTF-8
    string_columns: frozenset[str] = frozenset()  # of typed input: those present that are not dates or timestamps
    notes: tuple[str, ...] = ()


def map_typed_columns(
    frame: DataFrame, schema: InputSchema, input_name: str, source: Column, keep_original_columns: bool
) -> MappedRecords:
    """Map the typed columns of `frame` (Parquet, a catalog table or a caller's DataFrame) to `schema`.

    `source` computes each row's source; `keep_original_columns` adds the struct `original`. Raises InputError, naming
    `input_name`, for a missing column or an unsupported type.
    """
    top_columns = {field.name: F.col(sql.quote_identifier(field.name)) for field in frame.schema}
    columns, types = {}, {}
    for field in frame.schema:
        for path, column, data_type in _flatten_column(field.name, top_columns[field.name], field.dataType):
            columns[path], types[path] = column, data_type
    schema.check_required_columns(schema.match_names(columns), columns, input_name)
    mapped_columns, string_columns = {}, set()
    for canonical_name, names in schema.find_candidates(tuple(columns)).items():
        is_text = canonical_name in ("text", "query")
        usable_names = [
            name
            for name in names
            if (types[name].startswith(_TEXT_TYPES) if is_text else not types[name].startswith(_NESTED_TYPES))
        ]
        is_null_column = usable_names and types[names[0]] == "int"  # how Spark reads Parquet's null type
        if names[0] not in usable_names and canonical_name != "outlet" and not is_null_column:
            raise InputError(
                f"column {names[0]!r} of {input_name} is {types[names[0]][:60]}, "
                f"which cannot be the {canonical_name}; convert it to one string per row, "
                f"or map another column with {schema.format_mapping_hint(canonical_name)}"
            )
        usable_names = usable_names if schema.has_fallback_aliases(canonical_name) else usable_names[:1]
        if usable_names:
            candidates = [_format_column(columns[name], types[name], canonical_name) for name in usable_names]
            mapped_columns[canonical_name] = F.coalesce(*map(_blank_to_null, candidates[:-1]), candidates[-1])
        if not all(types[name].startswith(("date", "timestamp")) for name in usable_names):
            string_columns.add(canonical_name)
    if lead_name := schema.find_lead_column(tuple(columns)):
        parts = (columns[lead_name].cast("string"), mapped_columns["text"])
        mapped_columns["text"] = F.concat_ws("\n\n", *map(_blank_to_null, parts))
    original, null = F.struct(*top_columns.values()), F.expr(sql.NULL_STRING)
    frame = frame.select(
        *(mapped_columns.get(name, null).alias(name) for name in schema.aliases),
        source.alias("source"),
        null.alias("reason"),
        F.to_json(original).alias("record"),
        *([original.alias("original")] if keep_original_columns else []),
    )
    return MappedRecords(frame, "cluster_id" in mapped_columns, string_columns=frozenset(string_columns))


def _blank_to_null(column: Column) -> Column:
    """Return the string `column`, with null for a value that is empty or only whitespace."""
    return F.when(F.btrim(column, F.lit(TRIMMED_CHARACTERS)) != "", column)


def _flatten_column(
    path: str, column: Column, data_type: DataType, depth: int = 1
) -> Iterator[tuple[str, Column, str]]:
    """Yield the dotted path, value and type name of each leaf of `column`, which is at `path` and `depth`."""
    if not isinstance(data_type, StructType) or depth == MAX_PATH_DEPTH:
        yield path, column, data_type.simpleString()
    elif {"year", "month", "day"} <= set(data_type.names):
        yield path, F.concat_ws("-", column["year"], column["month"], column["day"]), "string"
    else:
        for field in data_type:
            yield from _flatten_column(f"{path}.{field.name}", column[field.name], field.dataType, depth + 1)


def _format_column(column: Column, type_name: str, canonical_name: str) -> Column:
    """Return `column`, of the type `type_name`, as a string. A whole number is written without an exponent."""
    if type_name not in ("double", "float") or not canonical_name.endswith("_id"):
        return column.cast("string")
    number = column.try_cast("decimal(38, 10)")
    return F.when(number % 1 == 0, number.cast("decimal(38, 0)").cast("string")).otherwise(column.cast("string"))
