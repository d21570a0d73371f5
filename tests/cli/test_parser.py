import shlex
import subprocess
import sys
from importlib import import_module

import pytest

import nutgraf
from nutgraf.cli import main
from nutgraf.cli.parser import COMMANDS
from nutgraf.methods import METHODS


@pytest.mark.parametrize("job", COMMANDS)
def test_help_lists_each_command_with_an_example_that_parses(job, capsys, monkeypatch):
    assert main(["--help"]) == 0
    assert f"\n  {job} " in capsys.readouterr().out
    assert main([job, "--help"]) == 0
    command, *arguments = shlex.split(capsys.readouterr().out.partition("example:")[2].strip().splitlines()[0])
    parsed_arguments = []
    monkeypatch.setattr(import_module(f"nutgraf.cli.commands.{job}"), "run_command", parsed_arguments.append)
    main(arguments)
    assert (command, len(parsed_arguments)) == ("nutgraf", 1)


def test_help_does_not_import_slow_libraries():
    code = "import sys, nutgraf.cli; nutgraf.cli.main(['--help']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "numba", "pandas", "pyspark"} & set(printed.splitlines()[-1].split())


def test_version_and_methods_print_version_and_method_descriptions(capsys):
    assert main(["--version"]) == main(["methods"]) == 0
    version, *lines = capsys.readouterr().out.splitlines()
    assert version == f"nutgraf {nutgraf.__version__}"
    assert [line.split(maxsplit=1) for line in lines] == [
        [name, method.description] for name, method in METHODS.items()
    ]


@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("summarise in out", "did you mean 'summarize'?"),
        ("summarize in", "required: OUTPUT; see `nutgraf summarize --help`"),
        ("summarize in out --wrods 5", "did you mean --words?"),
        ("summarize in out --words many", "--words"),
        ("summarize in out --words 0", "words must be between 1 and"),
        ("summarize in out --method ilp,ipl", "did you mean 'ilp'?"),
        ("summarize in out --format json", "did you mean 'jsonl'?"),
        (
            "summarize in out --query a --queries b",
            "give --query, for all clusters, or --queries, for each its own, not both",
        ),
    ],
)
def test_invalid_usage_prints_one_line_with_remedy(command, expected_message, capsys):
    assert main(command.split()) == 2
    printed = capsys.readouterr()
    [line] = printed.err.splitlines()
    assert expected_message in line
    assert not printed.out
