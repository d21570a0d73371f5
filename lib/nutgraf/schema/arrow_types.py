"""The Arrow types of the table schemas, for code that runs without Spark's own DDL parser, which needs a JVM."""

import re
from collections import deque
from functools import cache

import pyarrow as pa

_SCALAR_TYPES = {
    "string": pa.string(),
    "int": pa.int32(),
    "long": pa.int64(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
}


@cache
def parse_schema(ddl: str) -> pa.Schema:
    """Return the Arrow schema of `ddl`, one of the Spark DDL strings in `nutgraf.schema.tables`."""
    return pa.schema(_parse_type(deque(re.findall(r"\w+|>", f"struct<{ddl}>"))))


def _parse_type(tokens: deque[str]) -> pa.DataType:
    """Consume one type from the start of `tokens`, which are names and closing angle brackets, and return it."""
    type_name = tokens.popleft()
    if type_name == "array":
        element_type = _parse_type(tokens)
        tokens.popleft()
        return pa.list_(element_type)
    if type_name == "struct":
        fields = []
        while (field_name := tokens.popleft()) != ">":
            fields.append((field_name, _parse_type(tokens)))
        return pa.struct(fields)
    return _SCALAR_TYPES[type_name]
