"""`nutgraf train`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import print_evaluation
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.jobs import TrainSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "fit concept weights to your own references, for --model"
EXAMPLE = "nutgraf train examples/articles.jsonl examples/references.jsonl out-model"


def _print_result(settings: TrainSettings, result: JobResult) -> None:
    print_evaluation(result.run["evaluation"])
    print_stdout(f"\nFitted to {result.run['counts']['clusters']:,} clusters. Use it with: --model {settings.output}")


configure_parser, run_command = define_spark_command("train", TrainSettings, _print_result)
