"""The label files, read as one kind of example: a sentence, given the summary before it."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple


class Judgment(NamedTuple):
    """Sentences are indices into the `sentences` of a label file's line, or candidates once `dataset` has read it."""

    prefix: tuple[int, ...]
    sentence: int
    label: str  # a fault, "best", or empty
    anaphor_offsets: Sequence[int] = ()  # of the words that dangle, in the article's text


def generate_judgments(labels: dict[str, Any]) -> Iterator[Judgment]:
    """Yield the distinct judgments that `labels`, a line of any label file, states or implies."""
    if "openers" in labels:
        for prefix, rows in (((), labels["openers"]), (tuple(labels.get("prefix", ())), labels.get("next", ()))):
            yield from (Judgment(prefix, sentence, label, offsets) for sentence, label, *offsets in rows)
    elif "summaries" in labels:
        yield from dict.fromkeys(
            Judgment(tuple(earlier for earlier, _ in summary[:size]), sentence, label)
            for summary in labels["summaries"]
            for size, (sentence, label) in enumerate(summary)
        )
    elif labels["extract"]:
        yield from _infer_judgments(labels)


def _infer_judgments(labels: dict[str, Any]) -> Iterator[Judgment]:
    """Yield a judgment of each sentence of `labels` as the opener, and one after the opener of the ideal extract."""
    opener = labels["extract"][0]
    repeats = {pair for group in labels["repeats"] for pair in combinations(sorted(group), 2)}
    for index, (*_, (kind, rank)) in enumerate(labels["sentences"]):
        fault = "broken" if kind == "X" else "figure" if index in labels["stale"] else ""
        yield Judgment(
            (), index, "best" if index == opener else fault or {"O": "", "L": "opener"}.get(kind, "dangling")
        )
        if index != opener and not (kind == "D" and index == opener + 1):
            is_repeat = (min(index, opener), max(index, opener)) in repeats
            fault = fault or "repeat" * is_repeat or "dangling" * (kind == "D") or "tangent" * (rank == "0")
            yield Judgment((opener,), index, fault or "best" * (index in labels["extract"]))
