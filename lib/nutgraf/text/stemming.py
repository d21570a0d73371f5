"""Word normalization and stemming. This module loads no compiled kernel, so that `search` starts quickly."""

import unicodedata

import Stemmer

from nutgraf.text.languages import Language

_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200c\u200d"))
_MAX_STEMMED_CHARACTERS = 40
_MAX_NORMALIZED_CHARACTERS = 200  # normalization is quadratic in a run of combining marks


def stem_words(surface_forms: list[str], language: Language) -> list[str]:
    """Return the stem in `language` of each of `surface_forms`, after Unicode normalization and lowercasing."""
    return stem_normalized_words(list(map(normalize_word, surface_forms)), language)


def stem_normalized_words(normalized_words: list[str], language: Language) -> list[str]:
    """Return the Snowball stem of each word; unchanged if it is too long or `language` has no stemmer."""
    if not language.stemmer:
        return normalized_words
    stem = Stemmer.Stemmer(language.stemmer, 0).stemWord  # not shared: a stemmer is unsafe across threads
    return [stem(word) if len(word) <= _MAX_STEMMED_CHARACTERS else word for word in normalized_words]


def normalize_word(surface_form: str) -> str:
    """Return `surface_form` in lowercase NFKC, without soft hyphens and zero-width joiners.

    A word of over _MAX_NORMALIZED_CHARACTERS characters is only lowercased.
    """
    if surface_form.isascii() or len(surface_form) > _MAX_NORMALIZED_CHARACTERS:
        return surface_form.lower()
    return unicodedata.normalize("NFKC", surface_form.translate(_INVISIBLE)).lower()
