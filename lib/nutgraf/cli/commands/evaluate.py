"""`nutgraf evaluate`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import print_evaluation
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.jobs import EvaluateSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "score summaries, ours or any other system's, against references"
EXAMPLE = "nutgraf evaluate out/summaries examples/references.jsonl out-scores --words 100"


def _print_result(settings: EvaluateSettings, result: JobResult) -> None:
    print_evaluation(result.run["evaluation"])
    print_stdout(f"\nWrote {settings.output}: scores, run.json and report.html")


configure_parser, run_command = define_spark_command("evaluate", EvaluateSettings, _print_result)
