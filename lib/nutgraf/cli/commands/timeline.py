"""`nutgraf timeline`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import format_statuses, print_reasons, print_record_counts
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.report.formatting import format_count
from nutgraf.settings.flags import replace_setting_names
from nutgraf.settings.timeline import TimelineSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "list the key dates of a subject, with cited sentences"
EXAMPLE = 'nutgraf timeline archive.jsonl out --query "Kestrel Bridge" --dates 10 --sentences 2'
_PRINTED_TIMELINE_COUNT = 3


def _print_result(settings: TimelineSettings, result: JobResult) -> None:
    for timeline in result.stories[:_PRINTED_TIMELINE_COUNT]:
        print_stdout()
        print_stdout(f"{timeline['cluster_id']} ({format_count(timeline['articles'], 'article')})", "bold")
        if timeline["message"]:
            print_stdout(replace_setting_names(timeline["message"]))
        for entry in timeline["entries"]:
            for index, sentence in enumerate(entry["sentences"]):
                source = timeline["sources"][sentence["source"]]
                citation = source["outlet"] or source["doc_id"]
                print_stdout(f"{'' if index else entry['date']:<12}{sentence['text']} [{citation}]")
    print_stdout()
    counts = result.run["counts"]
    print_record_counts(counts)
    statuses = format_statuses(counts)
    print_stdout(f"{format_count(counts['clusters'], 'timeline')}, {format_count(counts['dates'], 'date')}: {statuses}")
    print_reasons(counts, "empty")
    print_reasons(counts, "failed")
    directory = settings.output.rstrip("/")
    print_stdout(f"\nTimelines: {directory}/timelines\nReport:    {directory}/report.html")


configure_parser, run_command = define_spark_command("timeline", TimelineSettings, _print_result)
