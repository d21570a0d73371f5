"""Sentence and quotation boundary detection. `flags`, `separator_types` and `quoting` are indexed by token."""

import re
from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, IntArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.text.languages import Language
from nutgraf.text.lexicon import (
    ABBREVIATION,
    APOSTROPHE,
    CAPITALISED,
    CLOSES_BRACKET,
    CLOSES_QUOTE,
    DASH,
    DIGIT,
    DOT,
    ELLIPSIS,
    LOWER,
    OPENS_BRACKET,
    OPENS_QUOTE,
    PAUSE,
    SPEECH,
    STOP,
    TERMINAL,
    TITLE,
    UPPER,
    WIDE_TERMINAL,
    WORD,
    FlagArray,
)
from nutgraf.text.tokens import JOINED, LINE, PARAGRAPH, PART, SPACE, ByteArray, Tokens

# Quote states: the position of a token relative to a quotation.
OUTSIDE, OPENING, INSIDE, CLOSING, STRAY = range(5)

_MAX_WRAP_WIDTH = 130  # characters; longer lines are paragraphs
_MAX_SENTENCE_WORDS = 300
_MAX_UNPUNCTUATED_WORDS = 60
_MAX_TOKENS = 800  # more tokens in few words are data or code; the limit bounds the cost of tag patterns
_MIN_CLAUSE_WORDS = 12  # where a space ends a sentence, it also separates shorter phrases
_CHUNK_WORDS = 25  # a sentence over these limits is split into chunks of this many words
_NAMES_WITH_EXCLAMATION_MARK = ("Yahoo", "Jeopardy", "Wham", "Yum", "Joomla", "Mamma Mia", "E")
_AFTER_NAME = re.compile("|".join(rf"(?<=\b{name}!)" for name in _NAMES_WITH_EXCLAMATION_MARK))


class Sentences(NamedTuple):
    """Sentence i spans tokens `offsets[i]:offsets[i + 1]`; `quote_states` is indexed by token."""

    offsets: IntArray  # in tokens
    quote_states: ByteArray  # by token


def split_sentences(tokens: Tokens, flags: FlagArray, part_count: int, language: Language) -> Sentences:
    """Return the sentences of the first `part_count` texts of `tokens`, given the lexicon `flags` of each token."""
    token_count = tokens.part_offsets[part_count]
    flags, separator_types = flags[:token_count], tokens.separator_types[:token_count]
    boundaries = _find_line_boundaries(
        flags, separator_types, tokens.starts, tokens.ends, tokens.part_offsets[: part_count + 1]
    )
    quoting = _compute_quote_states(flags, separator_types, boundaries)
    _mark_punctuation_boundaries(flags, separator_types, quoting, tokens.part_offsets[: part_count + 1], boundaries)
    if "!" in tokens.text:
        _join_after_names(tokens, flags, boundaries)
    if language.space_ends_sentence:
        _mark_space_boundaries(flags, separator_types, quoting, boundaries)
    _split_long_sentences(flags, separator_types, boundaries)
    return Sentences(boundaries.nonzero()[0], quoting)


def _join_after_names(tokens: Tokens, flags: FlagArray, boundaries: BoolArray) -> None:
    """Clear `boundaries`, in place, after a name that ends in "!", unless a stop word follows."""
    offset = 0
    while (offset := tokens.text.find("! ", offset) + 1) > 0:
        if _AFTER_NAME.match(tokens.text, offset):
            token = tokens.starts.searchsorted(np.int32(offset))
            if token < len(flags) and tokens.separator_types[token] == SPACE and not flags[token] & STOP:
                boundaries[token] = False


@kernel
def _mark_space_boundaries(
    flags: FlagArray, separator_types: ByteArray, quoting: ByteArray, boundaries: BoolArray
) -> None:
    """Set `boundaries`, in place, at each space between unquoted words that follows _MIN_CLAUSE_WORDS words.

    A space beside a number or a Latin word is orthographic, and ends nothing. All arrays are indexed by token;
    `quoting` holds quote states.
    """
    word_count = 0
    for i in range(len(flags)):
        if word_count >= _MIN_CLAUSE_WORDS and separator_types[i] >= SPACE and quoting[i] == OUTSIDE:
            word_mask = WORD | DIGIT | LOWER | CAPITALISED
            boundaries[i] |= flags[i] & word_mask == WORD and flags[i - 1] & word_mask == WORD
        word_count = (0 if boundaries[i] else word_count) + (flags[i] & WORD != 0)


@kernel
def _find_line_boundaries(
    flags: FlagArray, separator_types: ByteArray, starts: IntArray, ends: IntArray, part_offsets: IntArray
) -> BoolArray:
    """Return a mask of the tokens that start a text, a paragraph or a line that is not a hard wrap.

    The mask has one extra element, set, for the end. `starts` and `ends` are character offsets by token, and
    `part_offsets` delimits the texts in tokens.
    """
    boundaries = np.zeros(len(flags) + 1, np.bool_)
    boundaries[-1] = True
    for part in range(len(part_offsets) - 1):
        first, end = part_offsets[part], part_offsets[part + 1]
        width, wrap_separator = _detect_hard_wrap(flags, separator_types, starts, ends, first, end)
        line_start = first
        for i in range(first, end):
            if separator_types[i] == PART:
                boundaries[i] = True
            elif separator_types[i] >= LINE:
                previous_flags = flags[i - 1]
                is_full_line = separator_types[i] <= wrap_separator and ends[i] - starts[line_start] >= 0.75 * width
                is_incomplete = previous_flags & (LOWER | STOP) == LOWER | STOP or (
                    previous_flags & PAUSE and separator_types[i] == LINE
                )
                is_continuation = flags[i] & (LOWER | PAUSE) and (
                    separator_types[i] == LINE or not previous_flags & TERMINAL
                )
                boundaries[i] = not (
                    is_full_line
                    or is_continuation
                    or (is_incomplete and separator_types[i] <= max(wrap_separator, LINE))
                )
                line_start = i
    return boundaries


@no_alloc_kernel
def _detect_hard_wrap(
    flags: FlagArray, separator_types: ByteArray, starts: IntArray, ends: IntArray, first: int, end: int
) -> tuple[float, int]:
    """Return the wrap width in characters of the text in tokens `first:end`, and the separator type of its wraps.

    The separator type is JOINED if the text is not hard-wrapped.
    """
    max_width, wrap_count, total_wrap_width, double_spaced_count, line_count, line_start = 0, 0, 0, 0, 0, first
    for i in range(first + 1, end + 1):
        if i == end or separator_types[i] >= LINE:
            width = ends[i - 1] - starts[line_start]
            max_width, line_count, line_start = max(max_width, width), line_count + 1, i
            if i < end and flags[i] & LOWER and flags[i - 1] & (WORD | PAUSE):
                wrap_count, total_wrap_width = wrap_count + 1, total_wrap_width + width
                double_spaced_count += separator_types[i] == PARAGRAPH
    if wrap_count >= 2 and 4 * wrap_count >= line_count:
        return total_wrap_width / wrap_count, PARAGRAPH if 2 * double_spaced_count > wrap_count else LINE
    return float(max_width), LINE if max_width <= _MAX_WRAP_WIDTH else JOINED


@kernel
def _compute_quote_states(flags: FlagArray, separator_types: ByteArray, boundaries: BoolArray) -> ByteArray:
    """Return the quote state of each token: OUTSIDE, OPENING, INSIDE, CLOSING or STRAY.

    An unclosed quotation ends at the next token set in `boundaries`. Nested quotation marks are INSIDE.
    """
    quoting = np.zeros(len(flags), np.uint8)
    quote_depth, in_single_quote = 0, False
    for i in range(len(flags)):
        if boundaries[i]:
            quote_depth, in_single_quote = 0, False
        quoting[i] = INSIDE if quote_depth or in_single_quote else OUTSIDE
        if not flags[i] & (OPENS_QUOTE | CLOSES_QUOTE | APOSTROPHE):
            continue
        has_left_boundary = separator_types[i] != JOINED or flags[i - 1] & (DASH | OPENS_BRACKET) != 0
        has_right_boundary = i + 1 == len(flags) or separator_types[i + 1] != JOINED or not flags[i + 1] & WORD
        if flags[i] & APOSTROPHE:
            if (
                not quote_depth
                and not in_single_quote
                and has_left_boundary
                and not has_right_boundary
                and not flags[i + 1] & DIGIT
            ):
                quoting[i], in_single_quote = OPENING, True
            elif not quote_depth and in_single_quote and separator_types[i] == JOINED and has_right_boundary:
                quoting[i], in_single_quote = CLOSING, False
            continue
        is_opening = flags[i] & OPENS_QUOTE != 0
        if is_opening and flags[i] & CLOSES_QUOTE:
            has_space_after = i + 1 == len(flags) or separator_types[i + 1] != JOINED
            is_opening = not quote_depth if has_left_boundary == has_space_after else has_left_boundary
        if is_opening:
            quote_depth += 1
            quoting[i] = OPENING if quote_depth == 1 and not in_single_quote else INSIDE
        elif quote_depth:
            quote_depth -= 1
            quoting[i] = INSIDE if quote_depth or in_single_quote else CLOSING
        else:
            quoting[i] = STRAY
    return quoting


@kernel
def _mark_punctuation_boundaries(
    flags: FlagArray, separator_types: ByteArray, quoting: ByteArray, part_offsets: IntArray, boundaries: BoolArray
) -> None:
    """Set `boundaries`, in place, at each token that follows sentence-final punctuation.

    `part_offsets` delimits the texts in tokens. The other arrays are indexed by token; `quoting` holds quote states.
    """
    for part in range(len(part_offsets) - 1):
        first, end = part_offsets[part], part_offsets[part + 1]
        has_capitals = False
        for i in range(first, end):
            has_capitals |= flags[i] & CAPITALISED != 0
        next_index = first
        for terminal_index in range(first + 1, end):
            if terminal_index < next_index or not flags[terminal_index] & TERMINAL:
                continue
            next_index = terminal_index + 1
            while (
                next_index < end
                and not boundaries[next_index]
                and _is_closing_punctuation(flags[next_index], separator_types[next_index], quoting[next_index])
            ):
                next_index += 1
            if next_index < end and _is_sentence_end(
                flags[first:end], separator_types[first:end], terminal_index - first, next_index - first, has_capitals
            ):
                boundaries[next_index] = True


@no_alloc_kernel
def _is_closing_punctuation(token_flags: int, separator_type: int, quote_state: int) -> bool:
    """Return whether a token after a terminal mark, such as a closing quote, belongs to the same sentence."""
    if quote_state == OPENING:
        return False
    if quote_state == CLOSING or token_flags & (TERMINAL | CLOSES_BRACKET):
        return True
    return separator_type == JOINED and token_flags & (CLOSES_QUOTE | APOSTROPHE) != 0


@no_alloc_kernel
def _is_sentence_end(
    flags: FlagArray, separator_types: ByteArray, terminal_index: int, next_index: int, has_capitals: bool
) -> bool:
    """Return whether the punctuation token at `terminal_index` ends a sentence.

    Both indices are into `flags` and `separator_types`, which cover the tokens of one text. `next_index` is the first
    token after any closing quotes and brackets. `has_capitals` is whether the text contains a capitalised word.
    """
    if flags[next_index] & PAUSE:
        return False
    if flags[terminal_index] & WIDE_TERMINAL:
        return True
    word_index = next_index
    while word_index + 1 < len(flags) and word_index < next_index + 3 and not flags[word_index] & WORD:
        word_index += 1
    previous_flags, next_flags = flags[terminal_index - 1], flags[word_index]
    has_dot = (
        word_index + 1 < len(flags) and flags[word_index + 1] & DOT != 0 and separator_types[word_index + 1] == JOINED
    )
    is_sentence_starter = next_flags & (CAPITALISED | STOP | UPPER) == CAPITALISED | STOP and not (
        has_dot and next_flags & ABBREVIATION
    )
    is_clitic = (
        terminal_index >= 2
        and separator_types[terminal_index - 1] == JOINED
        and flags[terminal_index - 2] & APOSTROPHE != 0
    )  # the s of "Ana's."
    is_abbreviation = (
        flags[terminal_index] & DOT != 0
        and separator_types[terminal_index] == JOINED
        and previous_flags & (TITLE | ABBREVIATION) != 0
        and not is_clitic
    )
    if separator_types[next_index] == JOINED:  # "it ended.Then", but not "3.5", "U.S" or "example.org"
        is_run_on = next_flags & (CAPITALISED | UPPER) == CAPITALISED and not has_dot
        return is_run_on and not is_abbreviation and (is_sentence_starter or not next_flags & ABBREVIATION)
    if next_flags & LOWER and has_capitals:
        return False
    closes_bracket = next_index == terminal_index + 2 and flags[terminal_index + 1] & CLOSES_BRACKET != 0  # "(D-Minn.)"
    if is_abbreviation and (next_index == terminal_index + 1 or closes_bracket):
        return is_sentence_starter and not previous_flags & TITLE
    if flags[terminal_index] & ELLIPSIS or (next_index > terminal_index + 1 and flags[terminal_index + 1] & DOT):
        return is_sentence_starter
    if next_index > terminal_index + 1 and not flags[terminal_index] & DOT:  # '"Why?" Reis asked.'
        for i in range(next_index, min(next_index + 3, len(flags) - 1)):
            if flags[i] & SPEECH and flags[i + 1] & (TERMINAL | PAUSE):
                return False
    return True


@kernel
def _split_long_sentences(flags: FlagArray, separator_types: ByteArray, boundaries: BoolArray) -> None:
    """Set `boundaries`, in place, to split overlong sentences into chunks that can fit a word budget.

    All arrays are indexed by token.
    """
    first, word_count = 0, 0
    for end in range(1, len(flags) + 1):
        word_count += separator_types[end - 1] >= SPACE or (flags[end - 1] & flags[max(end - 2, 0)] & WORD != 0)
        if not boundaries[end]:
            continue
        is_punctuated = (flags[end - 1] | flags[max(end - 2, first)]) & (TERMINAL | PAUSE)
        if word_count > (_MAX_SENTENCE_WORDS if is_punctuated else _MAX_UNPUNCTUATED_WORDS):
            word_count = 0
            for i in range(first + 1, end):
                if separator_types[i] >= SPACE or flags[i] & flags[i - 1] & WORD:
                    word_count += 1
                    boundaries[i] = word_count % _CHUNK_WORDS == 0
        elif end - first > _MAX_TOKENS:
            boundaries[first : end : 4 * _CHUNK_WORDS] = True
        first, word_count = end, 0
