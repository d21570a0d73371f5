"""Tokenization. A token is a run of letters and digits, or a run of one punctuation character."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.arrays import BoolArray, HashArray, IntArray, factorize_keys
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cleaning import BLANKS
from nutgraf.text.languages import Language

ByteArray = NDArray[np.uint8]

# Separator types: the whitespace before a token. PART precedes the first token of each text.
JOINED, SPACE, LINE, PARAGRAPH, PART = range(5)

_PUNCTUATION, _LETTER, _BLANK, _NEWLINE = range(4)
_MAX_CODE_POINT = 0x20000  # the planes above hold only Chinese characters and private ones
_PARAGRAPH_SEPARATOR = 0x2029
_FNV_OFFSET_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


class Tokens(NamedTuple):
    """The tokens of several concatenated texts, called parts. `starts` to `type_ids` are indexed by token."""

    text: str
    starts: IntArray
    ends: IntArray
    separator_types: ByteArray
    type_ids: IntArray  # tokens with the same surface form share a type id
    type_hashes: HashArray
    type_first_tokens: IntArray  # by token type: the index of its first token
    part_starts: IntArray  # in characters
    part_offsets: IntArray  # in tokens

    def get_surface_forms(self, type_ids: IntArray) -> list[str]:
        """Return the text of each token type in `type_ids`."""
        token_indices = self.type_first_tokens[type_ids]
        text = self.text
        return [
            text[start:end]
            for start, end in zip(self.starts[token_indices].tolist(), self.ends[token_indices].tolist(), strict=True)
        ]


def tokenize_texts(texts: Sequence[str], language: Language) -> Tokens:
    """Join `texts` with line breaks and return their tokens, using the word segmenter if `language` needs one."""
    text = "\n".join(texts)
    part_starts = np.array([0, *accumulate(len(part) + 1 for part in texts)])
    code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    forced_boundaries = np.zeros(len(code_points) + 1, np.bool_)
    if language.needs_segmentation:
        forced_boundaries[np.cumsum([len(segment) for segment in language.segment_text(text)], dtype=np.int64)] = True
    starts, ends, separator_types, token_hashes = _scan_tokens(
        code_points, _build_character_classes(), forced_boundaries
    )
    part_offsets = starts.searchsorted(part_starts.astype(np.int32))
    separator_types[part_offsets[part_offsets < len(separator_types)]] = PART
    type_ids, type_first_tokens = factorize_keys(token_hashes)
    return Tokens(
        text,
        starts,
        ends,
        separator_types,
        type_ids,
        token_hashes[type_first_tokens],
        type_first_tokens,
        part_starts,
        part_offsets,
    )


@cache
def _build_character_classes() -> ByteArray:
    """Return the class (punctuation, letter, blank or newline) of each code point up to `_MAX_CODE_POINT`."""
    characters = np.arange(_MAX_CODE_POINT + 1, dtype=np.uint32).view("U1")
    character_classes = np.strings.isalnum(characters).astype(np.uint8)
    accents = (
        code_point
        for code_point in chain(range(0x300, 0x1E00), range(0x3099, 0x309B))
        if unicodedata.category(chr(code_point))[0] == "M"
    )
    character_classes[[*accents, *map(ord, "\xad\u200c\u200d")]] = (
        _LETTER  # soft hyphens and joiners occur inside words
    )
    character_classes[np.strings.isspace(characters)] = _BLANK
    character_classes[list(BLANKS)] = _BLANK
    character_classes[[*map(ord, "\n\r\u2028\u2029\x85")]] = _NEWLINE
    return character_classes


@kernel
def _scan_tokens(
    code_points: NDArray[np.uint32], character_classes: ByteArray, forced_boundaries: BoolArray
) -> tuple[IntArray, IntArray, ByteArray, HashArray]:
    """Return the start offset, end offset, preceding separator type and FNV-1a hash of each token in `code_points`.

    `character_classes` is indexed by code point. A token also ends before each position set in `forced_boundaries`.
    """
    character_count = len(code_points)
    starts, ends = np.empty(character_count, np.int32), np.empty(character_count, np.int32)
    separator_types, token_hashes = np.empty(character_count, np.uint8), np.empty(character_count, np.uint64)
    token_count, separator_type, position = 0, JOINED, 0
    while position < character_count:
        first_code_point = code_points[position]
        character_class = character_classes[min(first_code_point, _MAX_CODE_POINT)]
        position += 1
        if character_class == _BLANK:
            separator_type = max(separator_type, SPACE)
        elif character_class == _NEWLINE:
            if not (
                first_code_point == 13 and position < character_count and code_points[position] == 10
            ):  # CRLF is one break
                separator_type = (
                    LINE if separator_type < LINE and first_code_point != _PARAGRAPH_SEPARATOR else PARAGRAPH
                )
        else:
            starts[token_count] = position - 1
            token_hash = (_FNV_OFFSET_BASIS ^ np.uint64(first_code_point)) * _FNV_PRIME
            while position < character_count and not forced_boundaries[position]:
                if character_classes[min(code_points[position], _MAX_CODE_POINT)] != character_class or (
                    character_class == _PUNCTUATION and code_points[position] != first_code_point
                ):
                    break
                token_hash = (token_hash ^ np.uint64(code_points[position])) * _FNV_PRIME
                position += 1
            ends[token_count], separator_types[token_count], token_hashes[token_count] = (
                position,
                separator_type,
                token_hash,
            )
            token_count, separator_type = token_count + 1, JOINED
    return starts[:token_count], ends[:token_count], separator_types[:token_count], token_hashes[:token_count]
