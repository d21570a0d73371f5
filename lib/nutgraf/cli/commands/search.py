"""`nutgraf search`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from nutgraf.cli.options import add_arguments, parse_settings
from nutgraf.cli.output_paths import open_output_directories
from nutgraf.cli.terminal import print_stdout
from nutgraf.report.formatting import format_count, format_date_range, format_names
from nutgraf.settings.search import SearchSettings

DESCRIPTION = "find stories in the output of one or many runs, with no JVM"
EXAMPLE = 'nutgraf search out/* --query "What happened to the dam?" --top 5 --since 2025-03-01'
_PRINTED_OUTLET_COUNT = 5


def configure_parser(parser: ArgumentParser) -> None:
    """Add this command's arguments to `parser`."""
    parser.add_argument("outputs", metavar="OUTPUT", nargs="+", help="a directory that `summarize` or `update` wrote")
    add_arguments(parser, SearchSettings)


def run_command(arguments: Namespace) -> int:
    """Print the stories that match the query in the parsed `arguments`, and return the exit code."""
    settings = parse_settings(SearchSettings, arguments)
    from nutgraf.retrieval.index import open_index  # slow to import, and `--help` does without these
    from nutgraf.retrieval.ranking import rank_stories
    from nutgraf.text.queries import format_words

    with open_output_directories("search", arguments.outputs) as directories:
        result = rank_stories(open_index(directories), settings)
    for rank, row in enumerate(result.rows, 1):
        print_stdout(f"{rank}. {row['headline'] or row['cluster_id']}", "bold")
        print_stdout(_format_details(row, len(arguments.outputs) > 1), "dim")
        print_stdout(f"{row['summary']}\n")
    if result.rows:
        print_stdout(
            f"{len(result.rows):,} of {format_count(result.match_count, 'matching story', 'matching stories')}"
        )
    else:
        print_stdout(f"No story matches the query{' within those dates' if settings.since or settings.until else ''}.")
    if result.missing_words:
        print_stdout(f"No headline, title, summary or keyword has {format_words(result.missing_words)}.")
    return 0


def _format_details(row: Mapping[str, Any], shows_output: bool) -> str:
    """Return one line with the dates, size, outlets and id of the story `row`, and its directory if `shows_output`."""
    details = [
        row["first_date"] and format_date_range(row["first_date"], row["last_date"]),
        format_count(row["articles"], "article"),
        format_names(row["outlets"] or [], _PRINTED_OUTLET_COUNT),
        f"{row['cluster_id']} in {row['output']}" if shows_output else row["cluster_id"],
    ]
    return " | ".join(filter(None, details))
