"""`nutgraf summarize`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import format_statuses, print_evaluation, print_reasons, print_record_counts
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.report.formatting import format_count
from nutgraf.settings.jobs import SummarizeSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "summarize each story of an archive"
EXAMPLE = "nutgraf summarize articles.jsonl out --method learned,lexrank --words 80 --references references.jsonl"


def print_result(settings: SummarizeSettings, result: JobResult) -> None:
    """Print the first stories of `result`, its counts, and where `settings` put the output."""
    for story in result.stories[:3]:
        print_stdout()
        details = format_count(story["articles"], "article")
        if story["relevance"] is not None:
            details += f", relevance {story['relevance']:.2f}" if story["relevance"] else ", does not match the query"
        if "update" in story:
            details += f", {story['new_articles']:,} new" + ("" if story["update"]["sentences"] else ", nothing to add")
        print_stdout(f"{story['headline'] or story['cluster_id']} ({details})", "bold")
        for sentence in story.get("update", story["summaries"][0])["sentences"]:
            print_stdout(sentence["text"])
    print_stdout()
    if result.stories and result.stories[0]["relevance"] == 0:
        print_stdout("No story matches the query.")
    if "evaluation" in result.run:
        print_evaluation(result.run["evaluation"])
        print_stdout()
    counts = result.run["counts"]
    print_record_counts(counts)
    summaries = format_count(counts["summaries"], "summary", "summaries")
    print_stdout(f"{format_count(counts['clusters'], 'cluster')}, {summaries}: {format_statuses(counts)}")
    print_reasons(counts, "failed")
    if "queries_used" in counts:
        used_count, unmatched_count = counts["queries_used"], counts["queries_unmatched"]
        queries = format_count(used_count + unmatched_count, "query", "queries")
        print_stdout(f"{queries}: {used_count:,} used, {unmatched_count:,} for no known cluster")
    directory = settings.output.rstrip("/")
    print_stdout(f"\nSummaries: {directory}/summaries\nReport:    {directory}/report.html")


configure_parser, run_command = define_spark_command("summarize", SummarizeSettings, print_result)
