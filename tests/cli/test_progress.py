import sys
import threading

import pytest

from nutgraf.cli import progress
from nutgraf.spark.runtime.progress import StageProgress


@pytest.mark.parametrize(
    ("stage", "expected"),
    [
        (StageProgress(0, 8, 5), "0 of 8 tasks"),
        (StageProgress(2, 8, 10), "2 of 8 tasks, about 30 s left"),
        (StageProgress(10, 30, 300), "10 of 30 tasks, about 10 min left"),
        (StageProgress(1000, 4000, 3600), "1,000 of 4,000 tasks, about 3.0 h left"),
    ],
)
def test_format_stage_estimates_remaining_time_from_rate(stage, expected):
    assert progress.format_stage(stage) == expected


@pytest.mark.parametrize("is_terminal", [False, True])
def test_track_step_prints_estimate_with_escape_codes_only_on_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_POLL_SECONDS", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    polled_event = threading.Event()
    with progress.TerminalProgress().track_step("Summarizing", lambda: polled_event.set() or StageProgress(2, 8, 10)):
        assert polled_event.wait(60)
    stderr = capsys.readouterr().err
    assert "about 30 s left" in stderr
    assert ("\x1b" in stderr) == is_terminal
