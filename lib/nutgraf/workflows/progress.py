"""How a job reports its progress."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nutgraf.spark.runtime.progress import StageProgress


class Progress:
    """Receives a job's steps and notes. This class ignores them; a subclass displays them."""

    start_time: float | None = None  # when the caller began, as Unix time, if that was before the job was called

    def track_step(self, label: str, get_stage: Callable[[], StageProgress | None]) -> AbstractContextManager[None]:
        """Return a context that spans the step `label`. `get_stage` polls the Spark stage that is running."""
        return nullcontext()

    def show_note(self, text: str) -> None:
        """Receive `text`, something that the user should know."""


NO_PROGRESS = Progress()
