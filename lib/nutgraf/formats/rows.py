"""Conversion of parsed records to rows of strings with canonical column names."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from nutgraf.errors import InputError
from nutgraf.formats.json_records import JsonFloat
from nutgraf.formats.parsing import ParseContext, ParsedRecord, get_subdirectory, has_surrogates
from nutgraf.schema import dates
from nutgraf.schema.columns import NULL_MARKERS
from nutgraf.schema.records import MAX_ARTICLE_BYTES
from nutgraf.schema.rejections import REMOVED_TEXT, RejectionReason
from nutgraf.text.titles import normalize_title

MAX_RECORD_CHARACTERS = 100_000
# A directory such as cluster_id=7, by which Spark and Hive store a column.
_PARTITION = re.compile(r"([^/=]+)=([^/]*)(?=/)")
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_MAX_LISTED_NAMES = 30

type Row = dict[str, Any]


def get_partition_values(root: str, path: str) -> dict[str, str | None]:
    """Return the column values that the directories between `root` and the file `path` encode, by column name."""
    pairs = _PARTITION.findall(get_subdirectory(root, path) + "/")
    return {name: None if value == NULL_PARTITION else unquote(value) for name, value in pairs}


def convert_records(
    records: Iterable[ParsedRecord],
    context: ParseContext,
    date_order: dates.DateOrder | None,
    keep_original_columns: bool = False,
) -> Iterator[Row]:
    """Yield a row for each of `records`, which are from the file of `context`. A missing key of a row means null.

    A row has the columns of `context.schema`, `source`, `reason` and, if it may be rejected, `record`. Unless it is
    malformed it has `columns`, the space-separated canonical names that it has, and if a required one is missing,
    `names`, a JSON list of its own. `keep_original_columns` adds `original`, its fields as JSON. An article's `date` is
    YYYY-MM-DD, unless it is not understood or needs an order and `date_order` is None.

    Raises InputError if a record has two texts.
    """
    schema, is_articles = context.schema, context.schema.name == "articles"
    partition_values = get_partition_values(context.root, context.path) if context.root else {}
    expected_columns = set(schema.find_missing_columns(()))
    for record in records:
        fields = record.fields
        if partition_values:
            fields = {**fields, **{name: value for name, value in partition_values.items() if name not in fields}}
        try:
            values = schema.extract_values(fields, NULL_MARKERS if record.has_null_markers else ())
        except InputError as error:
            raise InputError(f"{record.source}: {error}") from None
        row: Row = {name: _convert_value(name, value) for name, value in values.items() if value is not None}
        reason = record.reason or _find_text_fault(values.get("text"), is_articles)
        if reason:
            row["reason"], row["text"] = str(reason), None
        if not record.reason:
            row["columns"] = " ".join(values)
            if not expected_columns <= values.keys():
                row["names"] = json.dumps(list(map(str, schema.flatten_fields(fields)))[:_MAX_LISTED_NAMES])
        if is_articles:
            _normalize_article(row, date_order)
        if reason or "cluster_id" not in row or row["cluster_id"].startswith("[") or len(row.get("text") or "") < 30:
            raw_text = record.raw_text or (_serialize_fields(fields) if reason and fields else None)
            row["record"] = raw_text and _replace_surrogates(raw_text[:MAX_RECORD_CHARACTERS])
        if keep_original_columns and not reason:
            row["original"] = _serialize_fields(_stringify_float_ids(fields, values))
        row["source"] = _replace_surrogates(record.source or context.path)
        yield row


def apply_date_orders(rows: list[Row]) -> None:
    """Convert each `date` in `rows` that needs an order, by the order that its date scope shows.

    Raises InputError if a scope's order is ambiguous.
    """
    rows_by_scope: dict[str, list[Row]] = {}
    for row in rows:
        if dates.is_numeric_date(row.get("date") or ""):
            rows_by_scope.setdefault(dates.get_date_scope(row["source"]), []).append(row)
    for scope, scope_rows in rows_by_scope.items():
        order = dates.infer_date_order((row["date"] for row in scope_rows), scope)
        for row in scope_rows:
            row["date"] = dates.parse_date(row["date"], order) or row["date"]


def _normalize_article(row: Row, date_order: dates.DateOrder | None) -> None:
    """Normalize the `title` and `date` of `row` in place."""
    if "title" in row:
        row["title"] = normalize_title(row["title"], row.get("outlet"), row.get("url"))
    if "date" in row:
        text = row["date"] = row["date"].strip()
        if date_order or not dates.is_numeric_date(text):
            row["date"] = dates.parse_date(text, date_order) or text


def _find_text_fault(text: Any, is_article: bool) -> RejectionReason | None:
    """Return the reason to reject a record whose text is `text`, or None. Only an article needs a text."""
    if isinstance(text, bytes):
        return RejectionReason.TEXT_NOT_UTF8 if has_surrogates(text.decode(errors="surrogateescape")) else None
    if not is_article:
        return None
    if not isinstance(text, str):
        return RejectionReason.NO_TEXT if text is None else RejectionReason.TEXT_NOT_STRING
    if len(text) > MAX_ARTICLE_BYTES:
        return RejectionReason.TEXT_TOO_LARGE
    return RejectionReason.REMOVED_ARTICLE if text == REMOVED_TEXT else None


def _convert_value(canonical_name: str, value: Any) -> str:
    """Return the non-null `value` of the column `canonical_name` as valid Unicode text.

    A list of one element stands for that element, except in `cluster_id`. Another list, a dict or a boolean becomes
    JSON.
    """
    if type(value) is not str:
        if isinstance(value, list) and len(value) == 1 and canonical_name != "cluster_id":  # as in a search index
            value = value[0]
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        value = _serialize_fields(value) if isinstance(value, list | dict | bool) else str(value)
    return _replace_surrogates(value)


def _stringify_float_ids(fields: Mapping[str, Any], values: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return `fields` with each JsonFloat that is an id among `values` as its literal text in the file."""
    ids = [value for name in ("doc_id", "cluster_id") if isinstance(value := values.get(name), JsonFloat)]
    return {name: str(value) if any(value is id_ for id_ in ids) else value for name, value in fields.items()}


def _serialize_fields(fields: Any) -> str:
    """Return `fields` as JSON, with other types as strings and lone surrogates replaced."""
    return _replace_surrogates(json.dumps(fields, ensure_ascii=False, default=str))


def _replace_surrogates(text: str) -> str:
    """Return `text` with U+FFFD for each lone surrogate, such as half of an emoji that an API truncated."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text) if has_surrogates(text) else text
