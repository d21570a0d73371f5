"""The stem, flags and tag of each token type, cached per process."""

import re
from collections import defaultdict
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.arrays import HashArray
from nutgraf.text import tags
from nutgraf.text.languages import Language
from nutgraf.text.stemming import normalize_word, stem_normalized_words
from nutgraf.text.token_type_cache import TokenTypeCache
from nutgraf.text.tokens import ByteArray, Tokens

FlagArray = NDArray[np.uint32]

(
    WORD, LOWER, CAPITALISED, UPPER, DIGIT, STOP, TITLE, ABBREVIATION, SPEECH, CALENDAR, RUN_TOGETHER,
    DOT, ELLIPSIS, TERMINAL, WIDE_TERMINAL, PAUSE, OPENS_QUOTE, CLOSES_QUOTE, APOSTROPHE, OPENS_BRACKET, CLOSES_BRACKET,
    DASH, NOT_PROSE, FIRST_CUE,
) = (1 << bit for bit in range(24))  # fmt: skip
# The eight bits from FIRST_CUE up stand for the cues of a language's boilerplate patterns, in order.

_FLAGS_BY_CHARACTERS = {
    ".": TERMINAL | DOT,
    "…": TERMINAL | ELLIPSIS,
    "!?।؟۔։": TERMINAL,
    "。！？": TERMINAL | WIDE_TERMINAL,
    ",;:，；：、": PAUSE,
    "'‘’`": APOSTROPHE,
    "([（【": OPENS_BRACKET,
    ")]）】": CLOSES_BRACKET,
    "-—–―_": DASH,
    "©|@<>{}•►▶■=": NOT_PROSE,
}
_PUNCTUATION_FLAGS = {mark: flags for marks, flags in _FLAGS_BY_CHARACTERS.items() for mark in marks}
_TAG_FLAGS = {tags.SPEECH: SPEECH, tags.WEEKDAY: CALENDAR, tags.MONTH: CALENDAR}
_RUN_TOGETHER = re.compile(r"[a-z]{2}[A-Z]")
_CACHE_CAPACITY = 2**18


class LexiconEntries(NamedTuple):
    """Arrays indexed by token type. Stem hashes are stable across processes, so they key stored statistics."""

    stem_keys: HashArray
    flags: FlagArray
    tags: ByteArray


def look_up_token_types(tokens: Tokens, language: Language) -> LexiconEntries:
    """Return the stem hash, flags and tag in `language` of each token type of `tokens`."""
    rows = _get_lexicon_cache(language).get_rows(tokens, np.arange(len(tokens.type_hashes)))
    return LexiconEntries(rows[:, 0].copy(), rows[:, 1].astype(np.uint32), rows[:, 2].astype(np.uint8))


def hash_string(text: str) -> int:
    """Return the unsigned 64-bit BLAKE2b hash of `text`, which is stable across processes."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


@cache
def _get_lexicon_cache(language: Language) -> TokenTypeCache:
    """Return the process-wide cache of (stem hash, flags, tag code) rows for `language`."""
    listed_entries = _build_listed_entries(language)

    def compute_rows(surface_forms: list[str]) -> NDArray[np.uint64]:
        """Return one (stem hash, flags, tag code) row for each of `surface_forms`."""
        normalized_words = list(map(normalize_word, surface_forms))
        row_values: list[int] = []
        for surface_form, word, stem in zip(
            surface_forms, normalized_words, stem_normalized_words(normalized_words, language), strict=True
        ):
            if not (surface_form.isalnum() or any(map(str.isalnum, surface_form))):
                flags, tag = _get_punctuation_flags(surface_form, language), tags.get_punctuation_tag(surface_form)
            else:
                flags, tag = _classify_word(surface_form, language)
                if entry := listed_entries.get(word):
                    flags, tag = flags | entry[0], entry[1] or tag
            row_values += hash_string(stem), flags, ord(tag)
        return np.array(row_values, np.uint64).reshape(-1, 3)

    return TokenTypeCache(compute_rows, 3, np.uint64, _CACHE_CAPACITY)


def _classify_word(surface_form: str, language: Language) -> tuple[int, str]:
    """Return the flags and default tag of `surface_form`, from its case, its suffix and the abbreviation lists."""
    flags, tag, initial = WORD, tags.WORD, surface_form[0]
    if initial.islower():
        flags |= LOWER
        for suffix, suffix_tag in language.suffix_tags if len(surface_form) > 4 else ():
            if surface_form.endswith(suffix):
                tag = suffix_tag
                break
    elif initial.isupper():
        flags, tag = flags | CAPITALISED, tags.NAME
        if len(surface_form) > 1 and surface_form.isupper():
            flags |= UPPER | RUN_TOGETHER * (surface_form == "MORE")
            surface_form = surface_form.capitalize()
        elif not surface_form.istitle() and _RUN_TOGETHER.search(surface_form):
            flags |= RUN_TOGETHER
    elif initial.isdigit():
        flags, tag = flags | DIGIT | ABBREVIATION * (language.ordinal_dots and len(surface_form) <= 2), tags.NUMBER
    if surface_form in language.titles:
        flags |= TITLE
    if surface_form in language.abbreviations or (len(surface_form) == 1 and flags & (LOWER | CAPITALISED)):
        flags |= ABBREVIATION
    return flags, tag


def _build_listed_entries(language: Language) -> dict[str, tuple[int, str | None]]:
    """Map each lowercase word in the word lists of `language` to its flags and its tag, or None if it has no tag."""
    flags: defaultdict[str, int] = defaultdict(int, dict.fromkeys(("http", "https", "www"), NOT_PROSE))
    for word in language.stop_words:
        flags[word] |= STOP
    for word, tag in language.word_classes.items():
        flags[word] |= _TAG_FLAGS.get(tag, 0)
    for index, cue_words in enumerate(language.boilerplate):
        for word in cue_words.split():
            flags[word] |= FIRST_CUE << index
    word_tags = dict.fromkeys(language.stop_words, tags.STOP_WORD) | dict(language.word_classes)
    return {word: (word_flags, word_tags.get(word)) for word, word_flags in flags.items()}


def _get_punctuation_flags(mark: str, language: Language) -> int:
    """Return the flag bits of the punctuation token `mark` in `language`."""
    quote_flags = OPENS_QUOTE * (mark in language.opening_quotes) | CLOSES_QUOTE * (mark in language.closing_quotes)
    return quote_flags or _PUNCTUATION_FLAGS.get("…" if mark.startswith("..") else mark[0], 0)
