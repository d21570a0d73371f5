"""`nutgraf export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nutgraf.cli.options import add_arguments, parse_settings
from nutgraf.cli.output_paths import open_output_directories
from nutgraf.cli.terminal import print_stdout
from nutgraf.errors import InputError
from nutgraf.export import EXPORT_FORMATS
from nutgraf.report.formatting import format_count
from nutgraf.settings.export import ExportSettings

DESCRIPTION = "write a finished run's stories to one ranked file, with no JVM"
EXAMPLE = "nutgraf export out newsletter.html --top 10"


def configure_parser(parser: ArgumentParser) -> None:
    """Add this command's arguments to `parser`."""
    parser.add_argument("output", metavar="OUTPUT", help="a directory that `summarize`, `update` or `timeline` wrote")
    parser.add_argument("file", metavar="FILE", help=f"the local file to write, ending in {', '.join(EXPORT_FORMATS)}")
    add_arguments(parser, ExportSettings)


def run_command(arguments: Namespace) -> int:
    """Write the export that the parsed `arguments` describe, and return the exit code."""
    settings = parse_settings(ExportSettings, arguments)
    if "://" in arguments.file:
        raise InputError(f"cannot export to {arguments.file}: FILE must be a local path")
    from nutgraf.workflows.export import run_export  # slow to import, and `--help` does without it

    with open_output_directories("export", [arguments.output]) as (directory,):
        edition = run_export(directory, Path(arguments.file), settings)
    print_stdout(f"Wrote {arguments.file}: {edition.format_title()}")
    if edition.omitted_count:
        print_stdout(f"Left out: {format_count(edition.omitted_count, 'story', 'stories')} with no summary")
    return 0
