"""The `brief` command: summarizes a few files as one cluster, without a JVM."""

import io
import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from nutgraf.cli import terminal
from nutgraf.cli.options import add_arguments, parse_settings
from nutgraf.errors import InputError
from nutgraf.formats import INPUT_FORMATS
from nutgraf.formats.files import parse_file
from nutgraf.formats.parsing import ParseContext, open_local_file
from nutgraf.formats.rows import Row, apply_date_orders, convert_records
from nutgraf.schema.columns import ARTICLES
from nutgraf.schema.rejections import RejectionReason
from nutgraf.settings import Settings
from nutgraf.settings.flags import replace_setting_names
from nutgraf.settings.reading import ReadOptions

# A record with one of these reasons is counted as having no text; any other reason is an error.
_NO_ARTICLE_REASONS = (
    RejectionReason.NO_TEXT,
    RejectionReason.NO_ARTICLE_IN_PAGE,
    RejectionReason.NO_TEXT_COLUMN_IN_SHEET,
    RejectionReason.NOT_WEB_PAGE,
    RejectionReason.REMOVED_ARTICLE,
    RejectionReason.UNREAD_MEMBER,
)
DESCRIPTION = "summarize a few files as one cluster, to the terminal, with no JVM"
EXAMPLE = "nutgraf brief monday.txt tuesday.txt --words 60 --sources"


def configure_parser(parser: ArgumentParser) -> None:
    """Add the arguments of `brief` to `parser`."""
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="one article as text (- is stdin), or a file of records, such as .jsonl",
    )
    parser.add_argument("--sources", action="store_true", help="follow each sentence with its file and offsets")
    add_arguments(parser, ReadOptions)
    add_arguments(parser, Settings)


def run_command(args: Namespace) -> int:
    """Print the summaries of `args.files`. Returns the exit code: 1 if a method failed, 2 if there is no article."""
    options = parse_settings(ReadOptions, args)
    articles = [article for path in args.files for article in _read_articles(path, options)]
    from nutgraf.api import summarize_with_settings

    summaries = summarize_with_settings(articles, parse_settings(Settings, args), args.date_order)
    for summary in summaries:
        if len(summaries) > 1:
            terminal.print_stdout(f"[{summary.method}]", "bold")
        for sentence in summary.sentences:
            source = f"  [{sentence.doc_id} {sentence.start}:{sentence.end}]" if args.sources else ""
            terminal.print_stdout(sentence.text + source)
        if summary.message:
            terminal.print_stderr(f"nutgraf: {replace_setting_names(summary.message)}")
    if not any(summary.articles for summary in summaries):
        return 2
    return int(any(summary.status == "failed" for summary in summaries))


def _read_articles(path: str, options: ReadOptions) -> list[Row]:
    """Return the articles in the file `path` ("-" is stdin), with canonical column names.

    Raises InputError for an unreadable file, a missing column or a malformed record.
    """
    context = ParseContext(path, options.codec, ARTICLES.with_overrides(options.columns))
    input_format = INPUT_FORMATS.get(options.input_format or "")
    with nullcontext(sys.stdin.buffer) if path == "-" else open_local_file(path) as file:
        stream = file if path != "-" and file.seekable() else io.BytesIO(file.read())
        rows = list(convert_records(parse_file(stream, context, input_format), context, options.date_order))
    if rows and all("names" in row for row in rows):
        context.schema.check_required_columns(rows[0]["columns"].split(), json.loads(rows[0]["names"]), path)
    for row in rows:
        if row.get("reason") not in (None, *_NO_ARTICLE_REASONS):
            raise InputError(f"{row['source']}: {row['reason']}")
    if not options.date_order:
        apply_date_orders(rows)
    return [{name: row.get(name) for name in ARTICLES.aliases} for row in rows]
