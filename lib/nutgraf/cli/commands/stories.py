"""`nutgraf stories`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import print_record_counts
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.jobs import ArchiveSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "group loose articles into stories"
EXAMPLE = "nutgraf stories export.csv grouped"


def _print_result(settings: ArchiveSettings, result: JobResult) -> None:
    counts = result.run["counts"]
    print_record_counts(counts)
    print_stdout(f"Stories: {counts['clusters']:,}, of which {counts['single_articles']:,} have one article\n")
    print_stdout("The largest", "bold")
    for story in result.stories:
        dates = " to ".join(dict.fromkeys(filter(None, (story["first_date"], story["last_date"])))) or "undated"
        print_stdout(f"{story['articles']:>7,}  {dates:<24}  {' '.join(story['headline'].split())}")
    print_stdout(f"\nArticles: {settings.output.rstrip('/')}/articles")


configure_parser, run_command = define_spark_command("stories", ArchiveSettings, _print_result)
