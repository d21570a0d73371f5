"""Dispatch to a command, the overview of all commands, and one-line usage errors."""

import argparse
import re
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from nutgraf import __version__
from nutgraf.errors import InputError, make_unknown_name_error

COMMANDS = (
    "summarize",
    "update",
    "brief",
    "search",
    "timeline",
    "stories",
    "evaluate",
    "report",
    "export",
    "stats",
    "embed",
    "train",
    "precompile",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def run_command_line(arguments: Sequence[str]) -> int:
    """Run the command named by `arguments[0]` and return its exit code. Raises InputError for invalid usage.

    With no `arguments`, the help is printed.
    """
    name, *command_arguments = arguments or ["--help"]
    if name not in COMMANDS:
        print(_format_information(name))
        return 0
    command = _import_command(name)
    parser = _Parser(
        prog=f"nutgraf {name}",
        description=command.DESCRIPTION,
        epilog=f"example:\n  {command.EXAMPLE}",
        allow_abbrev=False,  # an abbreviation that works today would become ambiguous with a new flag
        formatter_class=argparse.RawDescriptionHelpFormatter,
        color=False,
    )
    command.configure_parser(parser)
    known_flags = ["--help", *re.findall(r"--[\w-]+", parser.format_usage())]
    for argument in command_arguments:
        flag = argument.partition("=")[0]
        if re.fullmatch(r"--\S+", argument) and flag not in known_flags:
            matches = get_close_matches(flag, known_flags, n=1, cutoff=0.7)
            parser.error(f"unknown flag {flag}" + (f" (did you mean {matches[0]}?)" if matches else ""))
    return command.run_command(parser.parse_intermixed_args(command_arguments))


def _import_command(name: str) -> ModuleType:
    return import_module(f"nutgraf.cli.commands.{name}")


def _format_information(argument: str) -> str:
    """Return the help, the version or the list of methods that `argument` requests.

    Raises InputError for any other `argument`.
    """
    if argument in ("-h", "--help", "help"):
        return _format_overview()
    if argument == "--version":
        return f"nutgraf {__version__}"
    if argument in ("methods", "--list-methods"):
        from nutgraf.methods import METHODS

        width = max(map(len, METHODS)) + 2
        return "\n".join(f"{name:<{width}}{method.description}" for name, method in METHODS.items())
    raise make_unknown_name_error("job", argument, (*COMMANDS, "methods", "--help", "--version"))


def _format_overview() -> str:
    jobs = "\n".join(f"  {name:<12}{_import_command(name).DESCRIPTION}" for name in COMMANDS)
    return f"""usage: nutgraf JOB ARGUMENTS

One short, faithful summary per news story, each sentence traceable to its article.

jobs:
{jobs}

more:
  nutgraf JOB --help   a job's flags, with an example
  nutgraf methods      the methods, and when to use each
  nutgraf --version

example:
  {_import_command("summarize").EXAMPLE}

exit codes: 0 done; 1 the run failed, or some cluster did; 2 bad usage or unusable input"""
