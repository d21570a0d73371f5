"""The words of a query that carry weight. This module loads no compiled kernel, so that `search` starts quickly."""

from collections.abc import Sequence

import regex

from nutgraf.text.languages import Language
from nutgraf.text.stemming import normalize_word

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\xad\u200c\u200d]*")
_SENTENCE_END = regex.compile(r"[?!:]|(?<=\p{Ll}{3})\.")
_MAX_TITLE_CASE_PARTICLE = 3  # characters; title case leaves words such as "the" in lower case
_MAX_QUOTED_WORDS = 5
_MAX_QUOTED_CHARACTERS = 40


def remove_question_phrases(query: str, language: Language) -> str:
    """Return `query` without the phrases of `language` that ask and name no subject, such as "happened"."""
    return language.question_phrases.sub(" ", query)


def extract_query_words(query: str, language: Language) -> list[str]:
    """Return the words of `query`, as written, that are neither stop words nor in a question phrase of `language`.

    `stemming.stem_words` converts them to terms.
    """
    return extract_content_words(remove_question_phrases(query, language), language)


def extract_content_words(text: str, language: Language) -> list[str]:
    """Return the words of `text`, as written, that are not stop words of `language`.

    An acronym such as "WHO" is no stop word, unless `text` has several words and is all in capitals.
    """
    words = _WORD.findall(" ".join(language.segment_text(text)) if language.needs_segmentation else text)
    has_acronyms = len(words) == 1 or not text.isupper()
    return [
        word
        for word in words
        if normalize_word(word) not in language.stop_words or (has_acronyms and len(word) > 1 and word.isupper())
    ]


def find_names(query: str) -> set[str]:
    """Return the capitalized words of `query` that do not start a sentence, or none if it is in title case.

    It counts as title case if no lower-case word is longer than _MAX_TITLE_CASE_PARTICLE characters.
    """
    if not any(word.islower() and len(word) > _MAX_TITLE_CASE_PARTICLE for word in _WORD.findall(query)):
        return set()
    return {
        word for sentence in _SENTENCE_END.split(query) for word in _WORD.findall(sentence)[1:] if word[0].isupper()
    }


def format_words(words: Sequence[str]) -> str:
    """Return the first few of the non-empty `words` for a message, quoted and joined by commas and "or"."""
    quoted = [f'"{word[:_MAX_QUOTED_CHARACTERS]}"' for word in words[:_MAX_QUOTED_WORDS]]
    return " or ".join(filter(None, (", ".join(quoted[:-1]), quoted[-1])))
