"""The commands that run a workflow in a Spark session."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from nutgraf.cli.options import add_arguments, parse_settings
from nutgraf.cli.progress import TerminalProgress
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.jobs import JobSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

_INPUT_SETTINGS = ("input", "summaries", "references", "queries", "previous")  # their size tunes a new JVM


def define_spark_command[S: JobSettings](
    name: str,
    settings_class: type[S],
    print_result: Callable[[S, JobResult], None],
    check_dependencies: Callable[[], object] = lambda: None,
) -> tuple[Callable[[ArgumentParser], None], Callable[[Namespace], int]]:
    """Return `configure_parser` and `run_command` for the workflow `name`, which takes a `settings_class`.

    `run_command` calls `check_dependencies` before the JVM starts, and `print_result` unless the output already holds
    this run.
    """

    def run_command(arguments: Namespace) -> int:
        settings = parse_settings(settings_class, arguments)
        check_dependencies()
        return _run_workflow(name, settings, print_result)

    return partial(add_arguments, settings_class=settings_class), run_command


def _run_workflow[S: JobSettings](name: str, settings: S, print_result: Callable[[S, JobResult], None]) -> int:
    """Run the workflow `name` with `settings`, print a notice or call `print_result`, and return the exit code."""
    from nutgraf.spark.runtime.session import open_session  # pyspark is slow to import, and `--help` does without it

    run_workflow = resolve_name(f"nutgraf.workflows.{name}:run_{name}")
    progress = TerminalProgress()  # before the session, so that run.json counts the start of the JVM
    inputs = (getattr(settings, setting, None) for setting in _INPUT_SETTINGS)
    with open_session(name, [path for path in inputs if path is not None]) as spark:
        result = run_workflow(spark, settings, progress)
        if result.is_reused:
            print_stdout(
                f"Nothing to do: {settings.output} already holds this run, finished. --overwrite runs it again."
            )
        else:
            print_result(settings, result)
    return result.exit_code
