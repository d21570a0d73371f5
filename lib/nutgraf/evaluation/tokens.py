"""Tokenization for ROUGE: truncation to the word limit, and one list of stems per line."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

import regex
import Stemmer

from nutgraf.errors import InputError
from nutgraf.evaluation.porter import stem_word
from nutgraf.schema.language_codes import SNOWBALL_ALGORITHMS, normalize_language_code

ENGLISH, CHINESE, UNDETERMINED = "en", "zh", "und"
_ALIASES = {"cmn": CHINESE}  # in addition to those of normalize_language_code
# Above this fraction of non-Latin letters, the English rules would discard too much text for a meaningful score.
_MAX_NON_LATIN_FRACTION = 0.1

_ASCII_WORD = re.compile(r"[a-z0-9]+")
_ASCII_SPACE = " \t\r\f\v"
_ASCII_SPACES = re.compile(f"[{_ASCII_SPACE}]+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# Scripts written without spaces, for which there is no segmenter here, are compared character by character.
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD_OR_CHARACTER = regex.compile(
    rf"(?V1)[[{_UNSPACED_SCRIPTS}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED_SCRIPTS}]]+"
)


class RougeTokenizer(NamedTuple):
    name: str  # as shown in the signature
    split_words: Callable[[str], list[str]]  # one line -> the words that the word limit counts
    extract_stems: Callable[[str], list[str]]  # those words, joined by spaces -> stems

    def tokenize_lines(self, text: str, word_limit: int | None) -> list[list[str]]:
        """Return one list of stems per line of `text` that has any, using the first `word_limit` words (None: all)."""
        lines = []
        for line in text.split("\n"):
            words = self.split_words(line)[:word_limit]
            if stems := self.extract_stems(" ".join(words)):
                lines.append(stems)
            if word_limit is not None and not (word_limit := word_limit - len(words)):
                break
        return lines


@cache
def get_rouge_tokenizer(language: str) -> RougeTokenizer:
    """Return the tokenizer for `language`: an ISO 639 code, with or without a region, or a language or stemmer name.

    A code of 2 or 3 letters that has no stemmer is tokenized without stemming. Raises InputError for any other unknown
    name.
    """
    primary_subtag = re.split("[-_]", language.strip().lower())[0]
    code = normalize_language_code(language) or _ALIASES.get(primary_subtag, primary_subtag)
    if code == ENGLISH:
        return RougeTokenizer("en(1.5.5)", _split_perl_words, _extract_english_stems)
    if code == CHINESE:
        return RougeTokenizer("zh(jieba)", _split_chinese_words, lambda text: _normalize_text(text).split())
    try:
        stemmer = Stemmer.Stemmer(SNOWBALL_ALGORITHMS.get(code, code))
    except KeyError, UnicodeError:
        if not re.fullmatch("[a-z]{2,3}", code):
            raise InputError(f"unknown language {language!r}; give a code such as en, fr or zh") from None
        return RougeTokenizer(f"{code}(unicode)", str.split, _extract_unicode_tokens)
    return RougeTokenizer(f"{code}(snowball)", str.split, partial(_extract_snowball_stems, stemmer))


def infer_language_from_script(texts: Iterable[str]) -> str:
    """Return the language code to assume for `texts`: "en", as in the Perl script, unless the script excludes it.

    Non-Latin text gives "zh" if it is mostly Han with few kana, and "und" otherwise. Text is non-Latin if over
    _MAX_NON_LATIN_FRACTION of its letters are.
    """
    text = "".join(texts)
    if text.isascii():
        return ENGLISH
    non_latin_count = len(regex.findall(r"(?V1)[\p{L}--[\x00-\u024f]]", text))
    if non_latin_count <= _MAX_NON_LATIN_FRACTION * sum(map(str.isalpha, text)):
        return ENGLISH
    han_count, kana_count = (len(regex.findall(script, text)) for script in (r"\p{Han}", r"[\p{Hiragana}\p{Katakana}]"))
    return CHINESE if han_count > non_latin_count / 2 and kana_count < han_count / 10 else UNDETERMINED


def _split_perl_words(line: str) -> list[str]:
    """Split `line` as Perl splits bytes: only at ASCII whitespace, with an empty first word if `line` is indented."""
    line = line.rstrip(_ASCII_SPACE)
    return _ASCII_SPACES.split(line) if line else []


def _extract_english_stems(text: str) -> list[str]:
    """Return the ROUGE-1.5.5 stem of each run of ASCII letters and digits in `text`."""
    return list(map(stem_word, _ASCII_WORD.findall(text.encode("ascii", "replace").decode().lower())))


def _split_chinese_words(line: str) -> list[str]:
    """Segment `line` with jieba and return the words that contain a letter or digit."""
    import rjieba  # loading its dictionary takes longer than scoring a small English archive

    return [word for word in rjieba.cut(line) if _WORD.search(word)]


def _normalize_text(text: str) -> str:
    """Return `text` in NFKC and lower case."""
    return unicodedata.normalize("NFKC", text).lower()


def _extract_unicode_tokens(text: str) -> list[str]:
    """Return the normalized words of `text`, or single characters for scripts that are written without spaces."""
    return _WORD_OR_CHARACTER.findall(_normalize_text(text))


def _extract_snowball_stems(stemmer: Stemmer.Stemmer, text: str) -> list[str]:
    """Return the tokens of `text`, normalized and stemmed by `stemmer`."""
    return stemmer.stemWords(_extract_unicode_tokens(text))
