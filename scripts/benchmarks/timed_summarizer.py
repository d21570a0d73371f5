"""A summarizer in a process of its own, which may use another checkout's Python. This file is also its script."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

type Rows = list[dict[str, Any]]


class TimedSummarizer(subprocess.Popen[str]):
    """A process of the interpreter `python` that runs `library` ("nutgraf", "sumy" or "lede") with `method`."""

    def __init__(self, library: str, method: str = "", python: str | Path = sys.executable) -> None:
        super().__init__([python, __file__, library, method], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def time_clusters(self, clusters: list[Rows], word_budget: int = 100) -> float:
        """Return the seconds that the process takes to summarize each of `clusters` in `word_budget` words."""
        assert self.stdin and self.stdout
        print(json.dumps([clusters, word_budget]), file=self.stdin, flush=True)
        return float(self.stdout.readline())


def _build_summarizer(library: str, method: str) -> Callable[[Rows, int], str]:
    """Return a function from (articles, word budget) to the summary of `library` by `method`, or by its default."""
    if library == "nutgraf":
        import nutgraf

        return lambda rows, word_budget: nutgraf.summarize(rows, method or None, word_budget).text
    import peer

    summarize = peer.summarize_with_lede if library == "lede" else peer.build_sumy_summarizer(method)
    return lambda rows, word_budget: summarize([row["text"] for row in rows], word_budget)


def main() -> None:
    """For each line of stdin, a request of `time_clusters`, print the seconds. Fails if any summary is empty."""
    summarize = _build_summarizer(*sys.argv[1:])
    for clusters, word_budget in map(json.loads, sys.stdin):
        start_time = time.perf_counter()
        assert all(summarize(rows, word_budget) for rows in clusters), sys.argv
        print(time.perf_counter() - start_time, flush=True)


if __name__ == "__main__":
    main()
