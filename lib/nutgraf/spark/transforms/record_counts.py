"""Record accounting for every job: each input record is used, a duplicate or rejected."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from pyspark.sql import DataFrame

from nutgraf.errors import InputError
from nutgraf.schema.tables import REJECTED_COLUMNS
from nutgraf.spark.storage.output_directory import OutputDirectory

RECORD_STATUSES = ("used", "duplicate", "rejected")
_MAX_REASONS = 20


def write_rejected_records(records: DataFrame, output: OutputDirectory, may_have_rejected: bool = True) -> Counter[str]:
    """Write the rows of `records` that have a `reason` as the `rejected` table of `output`; return counts by reason.

    If `may_have_rejected` is False, `records` is not read, and the table and the counts are empty.
    """
    table = records.where("reason IS NOT NULL").select(*REJECTED_COLUMNS)
    reason_counts = Counter[str](dict(table.groupBy("reason").count().collect()) if may_have_rejected else {})
    output.write_table("rejected", table if reason_counts else table.limit(0))
    return reason_counts


def build_record_counts(status_counts: Mapping[str, int], reason_counts: Counter[str]) -> dict[str, Any]:
    """Return the record counts of run.json from `status_counts` ("used", "duplicate") and rejections by reason."""
    counts = {status: status_counts.get(status, 0) for status in RECORD_STATUSES} | {"rejected": reason_counts.total()}
    by_reason = {"rejected_by_reason": rank_reasons(reason_counts)} if reason_counts else {}
    return {"records": sum(counts.values()), **counts, **by_reason}


def rank_reasons(reason_counts: Counter[str]) -> dict[str, int]:
    """Return the most frequent of `reason_counts` in descending order, and the sum of the rest as "other reasons"."""
    ranked = sorted(reason_counts.items(), key=lambda item: (-item[1], item[0]))
    other_count = sum(count for _, count in ranked[_MAX_REASONS:])
    return dict(ranked[:_MAX_REASONS]) | ({"other reasons": other_count} if other_count else {})


def require_used_records(input_path: str, counts: Mapping[str, Any]) -> None:
    """Raise InputError, with the most frequent reason, if `counts` shows that no record of `input_path` was used."""
    if not counts["used"]:
        reason = next(iter(counts.get("rejected_by_reason", ())), None)
        raise InputError(f"{input_path} has no usable article" + (f": {reason}" if reason else ""))
