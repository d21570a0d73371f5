"""Printing of the parts of run.json that several commands show: record counts and ROUGE totals."""

from collections.abc import Mapping, Sequence
from typing import Any

from nutgraf.cli.terminal import print_stdout, print_table
from nutgraf.report.formatting import format_count, format_p_value, format_points
from nutgraf.settings.flags import replace_setting_names

_PRINTED_REASON_COUNT = 3


def format_statuses(counts: Mapping[str, Any], statuses: Sequence[str] = ("ok", "empty", "failed")) -> str:
    """Return the `counts` of `statuses` as one phrase, such as "5 ok, 0 empty, 0 failed"."""
    return ", ".join(f"{counts[status]:,} {status}" for status in statuses)


def print_record_counts(counts: Mapping[str, Any]) -> None:
    """Print the records in `counts` by status, with the most frequent rejection reasons and notes."""
    statuses = format_statuses(counts, ("used", "duplicate", "rejected"))
    print_stdout(f"{format_count(counts['records'], 'record')}: {statuses}")
    print_reasons(counts, "rejected")
    print_reasons(counts, "noted")


def print_reasons(counts: Mapping[str, Any], kind: str) -> None:
    """Print the first entries of `counts[f"{kind}_by_reason"]`, if it exists."""
    for reason, count in list(counts.get(f"{kind}_by_reason", {}).items())[:_PRINTED_REASON_COUNT]:
        print_stdout(f"  {count:,} {kind}: {replace_setting_names(reason)}")


def print_evaluation(evaluation: Mapping[str, Any]) -> None:
    """Print `evaluation`, the object in run.json, as a table of mean F1, and what was not scored."""
    from nutgraf.evaluation import METRICS  # these import NumPy, and `--help` does without it
    from nutgraf.report.score_totals import describe_unscored_clusters

    if methods := evaluation["methods"]:
        headers = ["method", *map(str.upper, METRICS)]
        rows = [[method["method"], *(_format_estimate(method[name]["f1"]) for name in METRICS)] for method in methods]
        legend = "±: half the width of the 95% bootstrap interval"
        if len(methods) > 1:
            headers.append("p")
            rows = [[*row, format_p_value(method["rouge-2"])] for row, method in zip(rows, methods, strict=True)]
            legend += "\np: paired Wilcoxon test of ROUGE-2 against the best method"
        print_table(headers, rows, f"Mean F1 on {format_count(evaluation['clusters'], 'cluster')}")
        print_stdout(f"{legend}\n{evaluation['signature']}", "dim")
    for method in methods:
        if missing_count := evaluation["clusters"] - method["clusters"]:
            missing = format_count(missing_count, "cluster")
            print_stdout(f"{method['method']} has no summary for {missing}: its means cover fewer.")
    for cause in describe_unscored_clusters(evaluation):
        print_stdout(f"Not scored: {cause}.")


def _format_estimate(estimate: Mapping[str, float]) -> str:
    """Return the `mean` of `estimate` ± half the width of its interval from `low` to `high`, in points."""
    return f"{format_points(estimate['mean'])}±{format_points((estimate['high'] - estimate['low']) / 2)}"
