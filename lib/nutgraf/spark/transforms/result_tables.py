"""The output tables and counts of `summarize`, from its checkpointed task results, which hold no article text."""

from collections import Counter, defaultdict
from typing import Any

from pyspark.sql import DataFrame

from nutgraf.schema.tables import REJECTED_COLUMNS
from nutgraf.spark.runtime.partitioning import estimate_input_bytes
from nutgraf.spark.transforms.record_counts import build_record_counts, rank_reasons
from nutgraf.spark.transforms.report_data import select_scores

SUMMARY_STATUSES = ("ok", "empty", "failed")
_BYTES_PER_FILE = 256 * 2**20


def build_output_tables(task_results: DataFrame, is_scored: bool) -> dict[str, DataFrame]:
    """Return the output tables by name, from `task_results` (`tables.TASK_RESULT`); `scores` only if `is_scored`."""
    summaries = task_results.where("summary.method IS NOT NULL").select("cluster_id", "summary.*")
    frames = {"summaries": summaries, **select_record_tables(task_results)}
    if is_scored:
        frames["scores"] = select_scores(select_report_entries(task_results))
    return sort_into_files(frames, task_results)


def select_record_tables(task_results: DataFrame) -> dict[str, DataFrame]:
    """Return the `sources` and `rejected` tables by name, from the `record` column of `task_results`."""
    records = task_results.select("cluster_id", "record.*")
    return {
        "sources": records.where("status IN ('used', 'duplicate')").selectExpr(
            "cluster_id",
            "doc_id",
            "source",
            "title",
            "date",
            "url",
            "status = 'duplicate' AS duplicate",
            "note",
            "outlet",
        ),
        "rejected": records.where("status = 'rejected'").select(*REJECTED_COLUMNS),
    }


def sort_into_files(frames: dict[str, DataFrame], task_results: DataFrame) -> dict[str, DataFrame]:
    """Return each of `frames`, which derive from `task_results`, with one sorted partition for each output file."""
    # A small result is one sorted file per table, whichever tasks and attempts produced it.
    file_count = 1 + estimate_input_bytes(task_results) // _BYTES_PER_FILE
    return {name: frame.coalesce(file_count).sortWithinPartitions(*frame.columns[:3]) for name, frame in frames.items()}


def select_report_entries(task_results: DataFrame) -> DataFrame:
    """Return the `tables.REPORT_ENTRY` rows in `task_results`."""
    return task_results.where("entry IS NOT NULL").select("entry.*")


def count_results(task_results: DataFrame, method_count: int) -> dict[str, Any]:
    """Return the `counts` object of run.json for `task_results`, which hold `method_count` summaries per cluster."""
    # An error message may quote its cluster; truncating at the first digit or quote keeps the distinct ones few.
    failure = r"""regexp_extract(summary.message, '^[^0-9\'"]{0,200}', 0)"""
    statuses = task_results.selectExpr(
        "coalesce(record.status, summary.status) AS status",
        f"if(summary.status = 'failed', {failure}, coalesce(record.reason, record.note)) AS reason",
    )
    status_counts: Counter[str] = Counter()
    reason_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for status, reason, count in statuses.groupBy("status", "reason").count().collect():
        status_counts[status] += count
        if reason is not None:
            reason_counts[status if status in ("rejected", "failed") else "noted"][reason] += count
    summary_counts = {status: status_counts[status] for status in SUMMARY_STATUSES}
    summary_count = sum(summary_counts.values())
    counts = build_record_counts(status_counts, reason_counts.pop("rejected", Counter()))
    counts |= {"clusters": summary_count // method_count, "summaries": summary_count, **summary_counts}
    if status_counts["query"] or status_counts["unmatched query"]:
        counts |= {"queries_used": status_counts["query"], "queries_unmatched": status_counts["unmatched query"]}
    return counts | {f"{kind}_by_reason": rank_reasons(reasons) for kind, reasons in sorted(reason_counts.items())}
