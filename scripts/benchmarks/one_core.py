"""Raw text to summary through the Python API, on one core, on text that the process has not seen."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import inputs, peer
from benchmarks.timed_summarizer import TimedSummarizer
from nutgraf.cli import terminal
from nutgraf.methods import METHODS

type Timings = dict[str, dict[str, float]]  # milliseconds per cluster, by summarizer and then by cluster size

_REPEAT_COUNT = 3  # nutgraf's runs are too short for noise to average out in one
_CHUNK_COUNT = 10
_PEER_WARM_UP_CLUSTERS = 5  # the peers keep no cache
_PEER_SIZES = ("10 articles", "2-3 articles")  # sumy is too slow for larger clusters


def benchmark_default(corpora: Path, checkouts: Mapping[str, Path]) -> None:
    """Print the default method's milliseconds per cluster of `corpora` in each of `checkouts`, beside the peers'."""
    summarizers = {label: ("nutgraf", "", path / ".venv/bin/python") for label, path in checkouts.items()}
    timings = _time_repeatedly(corpora, summarizers | {"sumy's LexRank": ("sumy", "lexrank"), "lede": ("lede",)})
    current = next(iter(timings.values()))
    rows = [
        [label, *(f"{ms:.2f} ({ms / current[size]:.2f}x)" for size, ms in times.items())]
        for label, times in timings.items()
    ]
    terminal.print_table(["summarizer", *current], rows, "Milliseconds a cluster, and as a multiple of the first row")


def benchmark_methods(corpora: Path) -> None:
    """Print each method's milliseconds per cluster on the data sets in `corpora`, and its speedup over sumy."""
    sumy_times = _time_interleaved(corpora, {name: ("sumy", name) for name in peer.SUMY_CLASSES}, _PEER_SIZES)
    sizes = list(inputs.read_timed_clusters(corpora))
    rows = [[f"sumy {name}", *(f"{ms:.0f}" for ms in times.values()), *[""] * 4] for name, times in sumy_times.items()]
    for name in METHODS:
        times = _time_repeatedly(corpora, {name: ("nutgraf", name)}, sizes)[name]
        speedups = [
            f"{sumy_times[peer_name]['10 articles'] / times['10 articles']:.0f}x" if peer_name in sumy_times else ""
            for peer_name in ("lexrank", name)
        ]
        rows.append([name, *(f"{ms:.2f}" for ms in times.values()), *speedups])
    title = "Milliseconds a cluster, and speed on 10 articles against sumy"
    terminal.print_table(["method", *sizes, "v. LexRank", "v. namesake"], rows, title)


def _time_repeatedly(corpora: Path, summarizers: Mapping[str, Any], sizes: Sequence[str] = _PEER_SIZES) -> Timings:
    """Return the medians of _REPEAT_COUNT calls of `_time_interleaved` with the same arguments."""
    rounds = [_time_interleaved(corpora, summarizers, sizes) for _ in range(_REPEAT_COUNT)]
    return {label: {size: median(times[label][size] for times in rounds) for size in sizes} for label in summarizers}


def _time_interleaved(corpora: Path, summarizers: Mapping[str, Any], sizes: Sequence[str]) -> Timings:
    """Time `summarizers`, the arguments of a new TimedSummarizer by label, on the clusters of `sizes` in `corpora`.

    After a warm-up they alternate on chunks of the clusters, so that a drift in the machine's speed affects all alike.
    """
    warm_up_clusters, timed_clusters = inputs.read_warm_up_clusters(corpora), inputs.read_timed_clusters(corpora)
    timings = {label: dict.fromkeys(sizes, 0.0) for label in summarizers}
    with ExitStack() as stack:
        processes = {label: stack.enter_context(TimedSummarizer(*summarizers[label])) for label in summarizers}
        for label, process in processes.items():
            is_peer = summarizers[label][0] != "nutgraf"
            process.time_clusters(warm_up_clusters[:_PEER_WARM_UP_CLUSTERS] if is_peer else warm_up_clusters)
        for size in sizes:
            clusters, word_budget = timed_clusters[size]
            for chunk_index in range(_CHUNK_COUNT):
                for label, process in processes.items():
                    seconds = process.time_clusters(clusters[chunk_index::_CHUNK_COUNT], word_budget)
                    timings[label][size] += 1000 * seconds / len(clusters)
    return timings
