"""`nutgraf stats`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import print_record_counts
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.jobs import ArchiveSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "count an archive's words and bigrams, and find its boilerplate, for --stats"
EXAMPLE = "nutgraf stats articles.jsonl archive-stats"


def _print_result(settings: ArchiveSettings, result: JobResult) -> None:
    counts, directory = result.run["counts"], settings.output.rstrip("/")
    print_record_counts(counts)
    print_stdout(
        "Distinct: {words:,} words, {bigrams:,} bigrams, {boilerplate:,} boilerplate sentences".format(**counts)
    )
    print_stdout(f"\nTables:  {directory}\nUse it:  nutgraf summarize INPUT OUTPUT --stats {directory}")


configure_parser, run_command = define_spark_command("stats", ArchiveSettings, _print_result)
