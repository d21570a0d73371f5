"""`nutgraf report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nutgraf.cli.terminal import print_stdout

DESCRIPTION = "write a finished run's report.html again"
EXAMPLE = "nutgraf report out"


def configure_parser(parser: ArgumentParser) -> None:
    """Add this command's arguments to `parser`."""
    parser.add_argument("output", metavar="OUTPUT", help="the directory that `summarize` or `evaluate` wrote")


def run_command(arguments: Namespace) -> int:
    """Render the report of the directory in the parsed `arguments`, and return the exit code."""
    from nutgraf.workflows.report import run_report

    if Path(arguments.output).exists():  # no JVM is needed to reach it
        print_stdout(f"Wrote {run_report(Path(arguments.output))}")
        return 0
    from nutgraf.spark.runtime.filesystem import HadoopPath
    from nutgraf.spark.runtime.session import open_session

    with open_session("report") as spark:
        print_stdout(f"Wrote {run_report(HadoopPath(spark, arguments.output))}")
    return 0
