"""`nutgraf update`."""

from typing import TYPE_CHECKING

from nutgraf.cli.commands.summarize import print_result
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.update import UpdateSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "add a day's articles to the open stories, and summarize what is new"
EXAMPLE = "nutgraf update tuesday.jsonl out/tuesday --previous out/monday"


def _print_result(settings: UpdateSettings, result: JobResult) -> None:
    print_result(settings, result)
    counts = result.run["counts"]
    changes = ", ".join(f"{counts[f'{kind}_stories']:,} {kind}" for kind in ("new", "updated", "merged", "open"))
    print_stdout(f"Stories:   {changes}")


configure_parser, run_command = define_spark_command("update", UpdateSettings, _print_result)
