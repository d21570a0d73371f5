"""A job's progress on stderr: a bar on a terminal, and otherwise a periodic line."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nutgraf.cli.terminal import print_stderr
from nutgraf.settings.flags import replace_setting_names
from nutgraf.workflows.progress import Progress

if TYPE_CHECKING:
    from nutgraf.spark.runtime.progress import StageProgress

type StagePoller = Callable[[], StageProgress | None]

_POLL_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 30


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self.start_time = time.time()

    @contextmanager
    def track_step(self, label: str, get_stage: StagePoller) -> Iterator[None]:
        """Display `label` and the progress that `get_stage` reports, until the block ends."""
        stop_event = threading.Event()
        if not sys.stderr.isatty():
            print_stderr(f"{label}...")
        display = _draw_bar if sys.stderr.isatty() else _print_lines
        thread = threading.Thread(target=display, args=(label, get_stage, stop_event), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop_event.set()
            thread.join()

    def show_note(self, text: str) -> None:
        """Print `text` on stderr."""
        print_stderr(replace_setting_names(text))


def format_stage(stage: StageProgress) -> str:
    """Return the completed tasks of `stage`, and the time that the others will take at the rate so far.

    The time is omitted if no task or every task has completed.
    """
    completed, total, elapsed_seconds = stage
    text = f"{completed:,} of {total:,} tasks"
    if not 0 < completed < total:
        return text
    return f"{text}, about {format_duration(elapsed_seconds * (total - completed) / completed)} left"


def format_duration(seconds: float) -> str:
    """Return `seconds` as text in seconds, minutes or hours, such as "3 min"."""
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _print_lines(label: str, get_stage: StagePoller, stop_event: threading.Event) -> None:
    """Print `label` and the progress from `get_stage` on stderr periodically, until `stop_event` is set."""
    while not stop_event.wait(_SECONDS_BETWEEN_LINES):
        if stage := get_stage():
            print_stderr(f"{label}: {format_stage(stage)}")


def _draw_bar(label: str, get_stage: StagePoller, stop_event: threading.Event) -> None:
    """Draw a progress bar for `get_stage` on stderr until `stop_event` is set, then print `label` and the duration."""
    from rich import progress
    from rich.console import Console

    columns = [progress.SpinnerColumn(), progress.TextColumn(label, markup=False), progress.BarColumn()]
    columns.append(progress.TextColumn("{task.description}"))
    start_time = time.monotonic()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as progress_bar:
        task = progress_bar.add_task("", total=None)
        while not stop_event.wait(_POLL_SECONDS):
            if stage := get_stage():
                progress_bar.update(
                    task, total=stage.task_count, completed=stage.completed_count, description=format_stage(stage)
                )
    print_stderr(f"{label}: {format_duration(time.monotonic() - start_time)}")
