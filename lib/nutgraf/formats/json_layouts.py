"""The places in a JSON value at which exports keep their records."""

from collections.abc import Iterator
from typing import Any

from nutgraf.schema.columns import MAX_PATH_DEPTH, InputSchema

# A list under one of these keys holds the records, even in an object that has a text of its own.
_RECORD_LIST_KEYS = frozenset(("articles", "documents", "results", "hits"))
# A list under one of these keys holds the records of an object that has no text, even if it has a title or URL.
_ITEM_LIST_KEYS = _RECORD_LIST_KEYS | {"items", "entries", "docs", "data", "posts", "stories", "news"}
_CLUSTER_MEMBER_KEYS = ("articles", "documents")


def find_records(value: Any, schema: InputSchema, is_in_sequence: bool, depth: int = 0) -> Iterator[Any]:
    """Yield the records of `schema` in `value`, which is at `depth`, or `value` itself if it wraps none.

    An object that `is_in_sequence`, as a line or an array element is, and has `id` and `articles` is a cluster.
    """
    if isinstance(value, list) and depth < MAX_PATH_DEPTH:
        for item in value:
            yield from find_records(item, schema, True, depth + 1)
    elif isinstance(value, dict) and (records := _unwrap_object(value, schema, is_in_sequence, depth)) is not None:
        yield from records
    else:
        yield value


def _unwrap_object(value: dict[str, Any], schema: InputSchema, is_in_sequence: bool, depth: int) -> list[Any] | None:
    """Return the records that the object `value` wraps, or None if it is a record or wraps none."""
    if depth >= MAX_PATH_DEPTH:
        return None
    flat_fields = schema.flatten_fields(value)
    columns = schema.find_candidates(tuple(flat_fields))
    if schema.required[-1] in columns:
        if schema.name != "articles" or _RECORD_LIST_KEYS.isdisjoint(value):
            return None
        keys = [key for key in value if key in _RECORD_LIST_KEYS and _has_records(value[key], schema)]
    elif (rows := _convert_pandas_table(value, schema)) is not None:
        return rows
    elif value and all(isinstance(item, dict) for item in value.values()) and _has_records([*value.values()], schema):
        return [_add_defaults(item, {"doc_id": key}, schema) for key, item in value.items()]
    else:
        # An article without text may have a list of comments or paragraphs, which are not articles.
        keys = [key for key in value if key in _ITEM_LIST_KEYS or not ("title" in columns or "url" in columns)]

    records: list[Any] | None = None
    for key in keys:
        child = value[key]
        if isinstance(child, dict):
            child_records = _unwrap_object(child, schema, False, depth + 1)
        elif isinstance(child, list):
            child_records = _unwrap_list(key, child, schema, depth)
        else:
            continue
        if child_records is not None:
            defaults = {name: flat_fields[name] for name in _get_inherited_names(columns, key)}
            if is_in_sequence and key in _CLUSTER_MEMBER_KEYS and "cluster_id" not in columns and "id" in value:
                defaults["cluster_id"] = value["id"]
            records = records or []
            records += (_add_defaults(record, defaults, schema) for record in child_records)
    return records


def _unwrap_list(key: str, items: list[Any], schema: InputSchema, depth: int) -> list[Any] | None:
    """Return the records in `items`, the list under `key` at `depth`, or None if it is not a list of records."""
    if key in _CLUSTER_MEMBER_KEYS:
        items = [{"text": item} if isinstance(item, str) else item for item in items]
    records = list(find_records(items, schema, True, depth))
    is_named_list = key in _RECORD_LIST_KEYS and all(isinstance(record, dict) for record in records)
    return records if is_named_list or _has_records(records, schema) else None


def _has_records(items: Any, schema: InputSchema) -> bool:
    """Return whether `items` is a list with an object that has the last required column of `schema`."""
    return isinstance(items, list) and any(
        isinstance(item, dict) and schema.required[-1] in schema.find_candidates(tuple(schema.flatten_fields(item)))
        for item in items
    )


def _get_inherited_names(columns: dict[str, list[str]], key: str) -> list[str]:
    """Return the source names among a wrapper's `columns` whose values apply to its records under `key`."""
    canonical_names = ["cluster_id"]
    if key in _CLUSTER_MEMBER_KEYS and ("cluster_id" in columns or "doc_id" in columns):
        canonical_names += ["date", "language"]
    return [columns[name][0] for name in canonical_names if name in columns]


def _add_defaults(record: Any, defaults: dict[str, Any], schema: InputSchema) -> Any:
    """Return `record` with those fields of `defaults` whose canonical columns it lacks.

    A `record` that is not a dict is returned unchanged.
    """
    if not defaults or not isinstance(record, dict):
        return record
    columns = schema.find_candidates(tuple(schema.flatten_fields(record))).keys()
    return {
        name: value for name, value in defaults.items() if columns.isdisjoint(schema.find_candidates((name,)))
    } | record


def _convert_pandas_table(value: dict[str, Any], schema: InputSchema) -> list[Any] | None:
    """Return the rows of `value` if pandas wrote it with the orient "columns" or "split", otherwise None."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=True)) if len(row) == len(names) else row for row in rows]
    if not all(isinstance(column, dict) for column in value.values()):
        return None
    if schema.required[-1] not in schema.find_candidates(tuple(value)):
        return None
    row_keys = dict.fromkeys(key for column in value.values() for key in column)
    return [{name: column.get(key) for name, column in value.items()} for key in row_keys]
