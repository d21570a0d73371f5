"""Casualty counts and other figures that change between reports. The patterns are English."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, IntArray
from nutgraf.text.cluster import Cluster

_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = rf"(?<![\w$.,-])(\d{{1,3}}(?:,\d{{3}})+|\d{{1,3}}|{'|'.join(_NUMBER_WORDS)})(?![\w%-]|[.,:]\d)"
_NOT_A_COUNT = r"(?! (?:year|month|week|day|hour|minute|mile|kilomet|met|feet|per|million|billion|[ap]\.m))"
_HEDGE = r"(?:(?:at least|more than|nearly|almost|about|around|some|over|up to|as many as|an estimated) )?"
_SUBJECT_END = (
    r"(?: (?!and |in |after |when )[\w-]+){0,3}? (?:(?:were|are|was|have|had|been|remain|still|confirmed|reported) )*"
)
_PATTERNS = {
    quantity: re.compile(
        rf"\b(?:{verbs}) {_HEDGE}{_NUMBER}{_NOT_A_COUNT}|{_NUMBER}{_NOT_A_COUNT}{_SUBJECT_END}(?:{participles})\b"
    )
    for quantity, verbs, participles in (
        ("dead", r"kill(?:ed|ing|s)|toll\b[^.\d]{0,60}? (?:to|at|reached)|deaths of", "killed|dead|died|deaths|bodies"),
        ("injured", "injur(?:ed|ing)|wound(?:ed|ing)", "injured|wounded|hurt"),
        ("missing", "missing are", "missing"),
    )
}
_CUE_WORDS = "kill dead died death toll bodies; injured wounded hurt; missing"  # in the order of _PATTERNS
_ANY_NUMBER = re.compile("|".join([*"0123456789", *_NUMBER_WORDS]))
_MAX_REVISION_RATIO = 30  # beyond this, two counts are of different events


class FigureConflicts(NamedTuple):
    is_stale: BoolArray  # by sentence: the latest report gives another count
    disagrees: BoolArray  # by pair of sentences: they are of different articles and give different counts


def find_figure_conflicts(
    cluster: Cluster, sentence_indices: IntArray, days: IntArray, positions: IntArray
) -> FigureConflicts:
    """Return the conflicts among the sentences of `cluster` at `sentence_indices`, indexed like that array.

    `days` and `positions` give each one's day number (0 if undated) and index in its article. The current value of a
    count is the one that the latest articles open with, and of several the highest, since counts rise.
    """
    size = len(sentence_indices)
    conflicts = FigureConflicts(np.zeros(size, np.bool_), np.zeros((size, size), np.bool_))
    articles = cluster.article[sentence_indices].tolist()
    for counts in extract_counts(cluster, sentence_indices.tolist()).values():
        leading = [(days[row], values[0]) for row, values in counts.items() if positions[row] < 3]
        latest_day, current = max(leading, default=(0, 0))
        for row, values in counts.items():
            is_revised = current not in values and _is_comparable(values[0], current)
            conflicts.is_stale[row] |= is_revised and (days[row] < latest_day or values[0] < current)
            for other, other_values in counts.items():
                if articles[row] != articles[other] and not set(values) & set(other_values):
                    conflicts.disagrees[row, other] |= _is_comparable(values[0], other_values[0])
    return conflicts


def extract_counts(cluster: Cluster, sentence_indices: Sequence[int]) -> dict[str, dict[int, list[int]]]:
    """Return, by quantity and by position in `sentence_indices`, the counts that a sentence of `cluster` states.

    `sentence_indices` index the sentences of `cluster`. The result is `{quantity: {position: counts}}`, without the
    sentences that state no count of that quantity.
    """
    counts: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
    cue_bits = cluster.find_cue_words(_CUE_WORDS)[sentence_indices]
    for row in cue_bits.nonzero()[0].tolist():
        source = cluster.get_text(sentence_indices[row]).lower()
        for bit, (quantity, pattern) in enumerate(_PATTERNS.items()):
            matches = cue_bits.item(row) >> bit & 1 and _ANY_NUMBER.search(source) and pattern.findall(source)
            if matches:
                counts[quantity][row] = [_parse_number(first or second) for first, second in matches]
    return counts


def _parse_number(text: str) -> int:
    """Return the value of `text`: one of _NUMBER_WORDS, or digits with optional thousands separators."""
    return _NUMBER_WORDS.index(text) + 2 if text in _NUMBER_WORDS else int(text.replace(",", ""))


def _is_comparable(first: int, second: int) -> bool:
    """Return whether the larger of the counts `first` and `second` is at most _MAX_REVISION_RATIO times the other."""
    return max(first, second) <= _MAX_REVISION_RATIO * min(first, second)
