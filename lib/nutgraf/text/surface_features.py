"""Surface features of sentences: length, quotation marks, capitalisation and final punctuation."""

from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, IntArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.text.lexicon import (
    ABBREVIATION,
    CAPITALISED,
    CLOSES_BRACKET,
    ELLIPSIS,
    LOWER,
    OPENS_BRACKET,
    PAUSE,
    STOP,
    TERMINAL,
    TITLE,
    UPPER,
    WORD,
    FlagArray,
)
from nutgraf.text.sentences import CLOSING, INSIDE, OPENING, OUTSIDE, STRAY, Sentences
from nutgraf.text.tokens import JOINED, LINE, ByteArray


class SurfaceFeatures(NamedTuple):
    """Arrays indexed by sentence."""

    lengths: IntArray  # in whitespace-separated words
    flag_union: FlagArray  # the bitwise OR of its tokens' flags
    paragraphs: IntArray  # cluster-wide paragraph index
    is_quoted: BoolArray  # wholly inside quotation marks
    is_balanced: BoolArray  # closes the quotations and brackets that it opens, and no others
    has_terminal_punctuation: BoolArray  # ends with a full stop, question mark or exclamation mark
    is_title_case: BoolArray  # in capitals or title case
    is_run_on: BoolArray  # another sentence seems to begin inside it


def compute_surface_features(
    sentences: Sentences, flags: FlagArray, separator_types: ByteArray, capitalises_nouns: bool
) -> SurfaceFeatures:
    """Return the features of each of `sentences`; `flags` and `separator_types` are indexed by token.

    If `capitalises_nouns`, as in German, a lower-case stop word is enough to rule out title case.
    """
    features = SurfaceFeatures(*_compute_feature_arrays(*sentences, flags, separator_types))
    if capitalises_nouns:
        features.is_title_case[features.flag_union & LOWER != 0] = False
    return features


@kernel
def _compute_feature_arrays(
    offsets: IntArray, quoting: ByteArray, flags: FlagArray, separator_types: ByteArray
) -> tuple:
    """Return the fields of `SurfaceFeatures`, in order. `offsets` delimits sentences in the per-token arrays."""
    sentence_count = len(offsets) - 1
    lengths, flag_union, paragraphs = (
        np.zeros(sentence_count, np.int64),
        np.zeros(sentence_count, np.uint32),
        np.zeros(sentence_count, np.int64),
    )
    masks = np.zeros((5, sentence_count), np.bool_)
    paragraph = -1
    for sentence in range(sentence_count):
        first, end = offsets[sentence], offsets[sentence + 1]
        paragraph += separator_types[first] >= LINE
        paragraphs[sentence] = paragraph
        length, unquoted_count, bracket_depth, lowercase_count, capitalised_count, uppercase_run = 1, 0, 0, 0, 0, 0
        is_balanced = quoting[first] in (OUTSIDE, OPENING) and quoting[end - 1] not in (OPENING, INSIDE)
        has_terminal_punctuation = is_run_on = False
        for i in range(first, end):
            token_flags = flags[i]
            flag_union[sentence] |= token_flags
            length += i > first and separator_types[i] != JOINED
            if token_flags & WORD:
                has_terminal_punctuation = False
                unquoted_count += quoting[i] == OUTSIDE
                lowercase_count += token_flags & (LOWER | STOP) == LOWER
                capitalised_count += token_flags & (CAPITALISED | STOP) == CAPITALISED
                uppercase_run = uppercase_run + 1 if token_flags & UPPER else 0
                is_run_on |= uppercase_run >= 3
                if token_flags & (CAPITALISED | UPPER | STOP | ABBREVIATION | TITLE) == CAPITALISED | STOP:
                    is_run_on |= first + 2 < i < end - 1 and _is_unmarked_sentence_start(
                        flags, separator_types, quoting, i
                    )
            else:
                has_terminal_punctuation = token_flags & (TERMINAL | ELLIPSIS) == TERMINAL or (
                    has_terminal_punctuation and not token_flags & PAUSE
                )
                bracket_depth += (token_flags & OPENS_BRACKET != 0) - (token_flags & CLOSES_BRACKET != 0)
                is_balanced &= bracket_depth >= 0 and quoting[i] != STRAY and not (quoting[i] == CLOSING and i == first)
        lengths[sentence] = length
        masks[0, sentence] = unquoted_count == 0
        masks[1, sentence] = is_balanced and bracket_depth == 0
        masks[2, sentence] = has_terminal_punctuation
        masks[3, sentence] = capitalised_count >= 3 and lowercase_count == 0
        masks[4, sentence] = is_run_on
    return lengths, flag_union, paragraphs, masks[0], masks[1], masks[2], masks[3], masks[4]


@no_alloc_kernel
def _is_unmarked_sentence_start(
    flags: FlagArray, separator_types: ByteArray, quoting: ByteArray, token_index: int
) -> bool:
    """Return whether the capitalised stop word at `token_index` starts a sentence without preceding punctuation.

    It must follow a content word and precede a lowercase word, as in "Dam bursts The river rose".
    """
    has_spaces = separator_types[token_index] != JOINED and separator_types[token_index + 1] != JOINED
    follows_content_word = flags[token_index - 1] & (WORD | STOP) == WORD
    return (
        has_spaces and quoting[token_index] == OUTSIDE and follows_content_word and flags[token_index + 1] & LOWER != 0
    )
