"""Classification of a cluster's input records as used, duplicate or rejected."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from nutgraf.schema.records import Article, classify_duplicates
from nutgraf.schema.rejections import RejectionReason


def make_article(row: Any) -> Article:
    """Return the Article for `row`, a named tuple with the canonical input columns."""
    return Article._make(getattr(row, name) for name in Article._fields)


def classify_records(rows: Iterable[Any]) -> Iterator[tuple[Any, Literal["used", "duplicate", "rejected"]]]:
    """Yield each of one cluster's `rows`, which are named tuples with the canonical input columns, and its status.

    Rows that already have a `reason` are streamed, since nothing limits their number. A row whose `doc_id` conflicts
    with another's is yielded with its `reason` and `record` filled.
    """
    valid_rows = []
    for row in rows:
        if row.reason is None:
            valid_rows.append(row)
        else:
            yield row, "rejected"
    # Which of two equal articles is used must not depend on the order of the rows.
    valid_rows.sort(key=lambda row: (row.url or "", row.source or ""))
    for row, status in zip(valid_rows, classify_duplicates(list(map(make_article, valid_rows))), strict=True):
        yield (reject_conflict(row), "rejected") if status == "conflict" else (row, status)


def reject_conflict(row: Any) -> Any:
    """Return a copy of `row` with the `reason` CONFLICTING_DOC_ID, and its `doc_id` and `text` as JSON in `record`."""
    record = json.dumps({"doc_id": row.doc_id, "text": row.text}, ensure_ascii=False)
    return row._replace(reason=RejectionReason.CONFLICTING_DOC_ID.value, record=record)
