"""Text edits, and the mapping from offsets in the edited text back to the original."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator

type Edit = tuple[int, int, str]  # the start and end offsets of a span, and its replacement
type EditFinder = Callable[[str], Iterable[Edit]]  # yields disjoint edits in ascending order


class EditedText:
    """The result, in `text`, of applying the disjoint, ascending `edits` to `source`."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        # By edit, its span in `text` and in `source`, after an empty edit that precedes every offset.
        self._starts, self._ends, self._source_starts, self._source_ends = (array("i", [-1]) for _ in range(4))
        fragments: list[str] = []
        source_offset = offset = 0
        for start, end, replacement in edits:
            fragments += source[source_offset:start], replacement
            self._starts.append(offset + start - source_offset)
            offset, source_offset = self._starts[-1] + len(replacement), end
            self._ends.append(offset)
            self._source_starts.append(start)
            self._source_ends.append(end)
        self.text = "".join([*fragments, source[source_offset:]])

    def get_source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the smallest span of the source that produced the non-empty `text[start:end]`."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        start_excess, end_excess = start - self._ends[first], end - self._ends[last]
        source_start = self._source_starts[first] if start_excess < 0 else self._source_ends[first] + start_excess
        return source_start, self._source_ends[last] + max(end_excess, 0)


def find_replacements(pattern: re.Pattern[str], replacement: str, text: str) -> Iterator[Edit]:
    """Yield an edit that replaces each match of `pattern` in `text` with `replacement`."""
    return ((*match.span(), replacement) for match in pattern.finditer(text))
