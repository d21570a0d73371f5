"""One compiled scan for the cues of the rules that concern the start or the end of a line."""

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.kernels import kernel, no_alloc_kernel

LINE_MARKER, FINAL_HYPHEN, CASE_CHANGE = 1, 2, 4

_LOWER, _MARKER, _BLANK = range(1, 4)
_MAX_CODE_POINT = 0x2600
_HYPHEN, _NEWLINE, _QUOTATION, _UPPER_A, _UPPER_Z = map(ord, "-\n>AZ")
_MARKER_CONTINUATIONS = tuple(map(ord, " \t#.)"))
_MAX_HEADING_CHARACTERS = 90


def build_character_classes(marker_characters: str) -> NDArray[np.uint8]:
    """Return the class of each code point for `find_line_cues`; `marker_characters` start a line marker."""
    classes = np.zeros(_MAX_CODE_POINT + 1, np.uint8)
    classes[ord("a") : ord("z") + 1] = _LOWER
    for characters, character_class in ((marker_characters, _MARKER), (" \t\r", _BLANK)):
        classes[list(map(ord, characters))] = character_class
    return classes


def find_line_cues(text: str, character_classes: NDArray[np.uint8]) -> int:
    """Return the union of the cue bits that apply to some line of `text`."""
    return _scan_lines(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), character_classes)


@kernel
def _scan_lines(code_points: NDArray[np.uint32], classes: NDArray[np.uint8]) -> int:
    """Return the cue bits of `code_points`. `classes` is indexed by code point."""
    cues, start, length = 0, 0, len(code_points)
    while start < length:
        while start < length - 1 and classes[min(code_points[start], _MAX_CODE_POINT)] == _BLANK:
            start += 1
        if start + 1 < length and classes[min(code_points[start], _MAX_CODE_POINT)] == _MARKER:
            cues |= LINE_MARKER * (code_points[start + 1] in _MARKER_CONTINUATIONS or code_points[start] == _QUOTATION)
        end = start
        while end < length and code_points[end] != _NEWLINE:
            end += 1
        for i in range(start + 2, min(end, start + _MAX_HEADING_CHARACTERS)):
            if _UPPER_A <= code_points[i] <= _UPPER_Z and classes[min(code_points[i - 1], _MAX_CODE_POINT)] == _LOWER:
                cues |= CASE_CHANGE * _is_lowercase_word(code_points[start:i], classes)
        last = end - 1
        while last > start and classes[min(code_points[last], _MAX_CODE_POINT)] == _BLANK:
            last -= 1
        cues |= FINAL_HYPHEN * (last > start and code_points[last] == _HYPHEN)
        start = end + 1
    return cues


@no_alloc_kernel
def _is_lowercase_word(code_points: NDArray[np.uint32], classes: NDArray[np.uint8]) -> bool:
    """Return whether `code_points` ends in a lower-case word that follows a space."""
    i = len(code_points) - 1
    while i > 0 and classes[min(code_points[i], _MAX_CODE_POINT)] == _LOWER:
        i -= 1
    return classes[min(code_points[i], _MAX_CODE_POINT)] == _BLANK
