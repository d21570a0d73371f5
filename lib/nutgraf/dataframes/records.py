"""Validation of the rows of a pandas DataFrame, by the rules that `spark/readers/validation.py` states in SQL."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd
from pandas.api.types import is_list_like

from nutgraf.errors import InputError
from nutgraf.schema import columns, dates, records
from nutgraf.schema.rejections import REMOVED_TEXT, RejectionReason
from nutgraf.settings.reading import ReadOptions
from nutgraf.text.titles import normalize_title

_JSON_SCALAR = re.compile(r'-?[0-9][0-9.E]{0,27}|true|false|"?NaN"?')


class InputRecord(NamedTuple):
    """One input row, with the columns that `nutgraf.tasks.summarization` reads."""

    cluster_id: str | None
    doc_id: str | None
    text: str | None  # None if the record is rejected
    title: str | None
    date: str | None
    language: str | None
    url: str | None
    outlet: str | None
    reason: str | None  # why it is rejected
    note: str | None = None
    source: str | None = None
    record: str | None = None


def read_records(frame: pd.DataFrame, options: ReadOptions) -> tuple[list[InputRecord], bool]:
    """Return a record for each row of `frame`, read with `options`, and whether `frame` has a cluster column.

    Raises InputError if `frame` is no DataFrame, lacks a text column, has a column of lists or has ambiguous dates.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"frame must be a pandas DataFrame with a text column, not {type(frame).__name__}")
    values, has_cluster_ids = _extract_columns(frame, options)
    for name in ("cluster_id", "doc_id"):
        values[name] = list(map(columns.normalize_identifier, values[name]))
    strings = {name: list(map(_trim_to_none, values[name])) for name in columns.ARTICLES.aliases if name != "text"}
    date_order = options.date_order or dates.infer_date_order(filter(None, strings["date"]))
    rows = (dict(zip(strings, row, strict=True)) for row in zip(*strings.values(), strict=True))
    input_records = [
        _build_record(row, text, date_order, has_cluster_ids) for row, text in zip(rows, values["text"], strict=True)
    ]
    return input_records, has_cluster_ids


def iterate_clusters(input_records: list[InputRecord]) -> Iterator[list[InputRecord]]:
    """Yield the `input_records` of each `cluster_id`, with those of a cluster past the size limits rejected.

    A record with no `cluster_id` is omitted.
    """
    records_by_cluster = defaultdict(list)
    for record in input_records:
        if record.cluster_id is not None:
            records_by_cluster[record.cluster_id].append(record)
    for cluster in records_by_cluster.values():
        sizes = [len(record.text.encode()) for record in cluster if record.text]
        if len(sizes) > records.MAX_CLUSTER_ARTICLES or sum(sizes) > records.MAX_CLUSTER_BYTES:
            yield [record._replace(text=None, reason=RejectionReason.CLUSTER_TOO_LARGE.value) for record in cluster]
        else:
            yield cluster


def _extract_columns(frame: pd.DataFrame, options: ReadOptions) -> tuple[dict[str, list[Any]], bool]:
    """Return the values in `frame` of each canonical column, None where blank, and whether it has a cluster column."""
    for name in frame.columns[frame.columns.duplicated()]:
        raise InputError(f"the DataFrame has several columns named {name!r}; rename or drop all but one")
    schema, names = columns.ARTICLES.with_overrides(options.columns), list(map(str, frame.columns))
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [schema.flatten_fields(dict(zip(names, row, strict=True))) for row in cells]
    paths = dict.fromkeys(chain(names, *rows))
    parents = {path[: dot.start()] for path in paths.keys() - names for dot in re.finditer(r"\.", path)}
    source_names = columns.match_columns((path for path in paths if path not in parents), options.columns)
    rows = list(map(schema.extract_values, rows))
    values = {name: [row.get(name) for row in rows] for name in schema.aliases}
    values["outlet"] = [None if is_list_like(outlet) else outlet for outlet in values["outlet"]]
    for name, source_name in source_names.items():
        if name != "text" and any(map(is_list_like, values[name])):
            raise InputError(
                f"column {source_name!r} holds lists, which cannot be the {name}; convert it to one string per row, "
                f"or map another column with {schema.format_mapping_hint(name)}"
            )
    return values, "cluster_id" in source_names


def _build_record(
    row: dict[str, Any], text: Any, date_order: dates.DateOrder | None, has_cluster_ids: bool
) -> InputRecord:
    """Return the record of the raw `text` and the other canonical columns in `row`, which are strings or None."""
    reason = _find_text_fault(text)
    if not reason and has_cluster_ids:
        if row["cluster_id"] is None:
            reason = RejectionReason.NO_CLUSTER_ID
        elif row["cluster_id"].startswith("[") and row["cluster_id"].endswith("]"):
            reason = RejectionReason.CLUSTER_ID_IS_LIST
    date = dates.parse_date(row["date"], date_order)
    has_unparsed_date = not reason and dates.is_unparsed_date(row["date"], date)
    derived_columns = {
        "doc_id": row["doc_id"] or (None if reason else records.generate_doc_id(text)),
        "text": None if reason else text,
        "title": normalize_title(row["title"], row["outlet"], row["url"]),
        "date": date,
        "outlet": row["outlet"] or records.infer_outlet(row["url"]),
        "reason": reason and reason.value,
        "note": dates.UNPARSED_DATE_NOTE if has_unparsed_date else None,
    }
    return InputRecord(**row | derived_columns)


def _find_text_fault(text: Any) -> RejectionReason | None:
    """Return the reason to reject a record with the value `text`, or None if it is usable."""
    if text is None or (isinstance(text, str) and not text.lstrip(records.TRIMMED_CHARACTERS)):
        return RejectionReason.NO_TEXT
    if not isinstance(text, str):
        return RejectionReason.TEXT_NOT_STRING
    if text == REMOVED_TEXT:
        return RejectionReason.REMOVED_ARTICLE
    try:
        if len(text.encode()) > records.MAX_ARTICLE_BYTES:
            return RejectionReason.TEXT_TOO_LARGE
    except UnicodeEncodeError:
        return RejectionReason.TEXT_NOT_UTF8
    return RejectionReason.TEXT_NOT_STRING if _is_json_value(text) else None


def _is_json_value(text: str) -> bool:
    """Return whether `text` is the JSON of a number, a boolean, a list or an object."""
    if not text.startswith(("[", "{")):
        return bool(_JSON_SCALAR.fullmatch(text))
    try:
        json.loads(f"[{text}]")
    except ValueError, RecursionError:
        return False
    return True


def _trim_to_none(value: Any) -> str | None:
    """Return `value` as a valid UTF-8 string without surrounding whitespace, or None if it is missing or blank.

    The string "NaN" counts as missing.
    """
    text = "" if value is None else str(value).encode(errors="replace").decode()
    return None if text == "NaN" else text.strip(records.TRIMMED_CHARACTERS) or None
