import io
import sys

import pytest

from nutgraf.cli import terminal


@pytest.mark.parametrize("is_terminal", [False, True])
def test_print_stdout_ignores_markup_and_replaces_control_characters(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    terminal.print_stdout("[red]a[/] :smile: \x1b]0;title\x07\u202e\rb")
    assert capsys.readouterr().out == "[red]a[/] :smile:  ]0;title   b\n"


def test_print_stdout_omits_style_and_replaces_unencodable_characters_when_piped(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    terminal.print_stdout("café", "bold")
    assert sys.stdout.buffer.getvalue() == b"caf?\n"


def test_print_table_aligns_columns(capsys):
    terminal.print_table(["method", "F1"], [["ilp", "10.25"]])
    assert capsys.readouterr().out == "method     F1\nilp     10.25\n"
