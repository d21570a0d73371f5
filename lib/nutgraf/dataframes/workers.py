"""Execution of a stage on all cores, with a progress line."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence

from joblib import Parallel, cpu_count, delayed

MIN_PARALLEL_CHARACTERS = 3_000_000  # less text is processed before new workers have loaded the package
CHARACTERS_PER_TASK = 250_000
_SECONDS_BETWEEN_UPDATES = 0.5


def map_chunks[I, R](
    function: Callable[[list[I]], list[R]],
    items: Sequence[I],
    character_counts: Sequence[int],
    label: str,
    worker_count: int | None,
) -> list[R]:
    """Return the concatenated results of `function` on consecutive chunks of `items`, in order.

    `character_counts` has the size of each item. The work runs on `worker_count` processes, by default one for each
    core, unless it is small. joblib's processes do not import the caller's main module, so they need no main guard.
    A terminal or a notebook shows `label` and the progress on stderr.
    """
    chunks: list[list[I]] = []
    remaining_characters = 0
    for item, character_count in zip(items, character_counts, strict=True):
        if remaining_characters <= 0:
            chunks.append([])
            remaining_characters = CHARACTERS_PER_TASK
        chunks[-1].append(item)
        remaining_characters -= character_count
    is_small = sum(character_counts) < MIN_PARALLEL_CHARACTERS
    parallel = Parallel(1 if is_small else worker_count or cpu_count(), "loky", "generator", batch_size=1)
    chunk_results = parallel(delayed(function)(chunk) for chunk in chunks)
    return [result for results in _report_progress(chunk_results, len(chunks), label) for result in results]


def _report_progress[T](items: Iterable[T], item_count: int, label: str) -> Iterable[T]:
    """Yield the `item_count` `items`; in a terminal or notebook, show `label` and the percentage on stderr."""
    is_interactive = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    update_time, is_shown = time.monotonic(), False
    for completed_count, item in enumerate(items, 1):
        yield item
        is_last = completed_count == item_count
        if is_interactive and (is_shown if is_last else time.monotonic() - update_time >= _SECONDS_BETWEEN_UPDATES):
            print(f"\r{label}: {completed_count / item_count:.0%}", end="\n" * is_last, file=sys.stderr, flush=True)
            update_time, is_shown = time.monotonic(), True
