"""Index terms. A term is a language code and a stem, so that a query can be analysed once for each language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from nutgraf.text import queries, stemming
from nutgraf.text.languages import load_language

_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_LANGUAGES_WITH_LEXICAL_ACCENTS = ("vi",)


@lru_cache(maxsize=2**18)
def make_term(word: str, language_code: str) -> str:
    """Return the index term of `word` in the language `language_code`. Case and Latin accents are ignored.

    The term is "CODE:STEM". A language in _LANGUAGES_WITH_LEXICAL_ACCENTS keeps its accents.
    """
    (stem,) = stemming.stem_words([word], load_language(language_code))
    if language_code not in _LANGUAGES_WITH_LEXICAL_ACCENTS:
        stem = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", stem))
    return f"{language_code}:{stem}"


def extract_terms(text: str, language_code: str) -> list[str]:
    """Return the term of each word of `text` that is not a stop word of the language `language_code`."""
    return [
        make_term(word, language_code) for word in queries.extract_content_words(text, load_language(language_code))
    ]


def extract_query_terms(query: str, language_codes: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return, for each of `language_codes`, the terms of `query`, each mapped to its word.

    The first code is the archive's main language. Its stop words are dropped for every language: the "what" of an
    English question would otherwise be a rare term among French stories.
    """
    languages = list(map(load_language, language_codes))
    for language in languages:
        query = queries.remove_question_phrases(query, language)
    main_words = queries.extract_content_words(query, languages[0])
    words_by_code = {
        language.code: queries.extract_content_words(" ".join(main_words), language) for language in languages[1:]
    }
    return {
        code: {make_term(word, code): word for word in words_by_code.get(code, main_words)} for code in language_codes
    }
