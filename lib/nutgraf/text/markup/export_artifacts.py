"""What exporters and scrapers leave in text: escaped or lost line breaks, hyphenation and truncation markers."""

import re
from collections.abc import Iterator
from functools import cache, partial

from nutgraf.text.corpus_statistics import load_common_words
from nutgraf.text.languages.english import ENGLISH
from nutgraf.text.lexicon import hash_string
from nutgraf.text.markup.edits import Edit, find_replacements
from nutgraf.text.stemming import stem_words

_ESCAPED_LINE_BREAK = re.compile(r"(?P<path>(?<!\w)[A-Z]:\\\S*+|\\\\\w++\\\S*+)|(?:\\r)?\\n|\\r(?![a-z])")
_TRUNCATION_MARKER = re.compile(r"(?:(?: \w{1,30})?(?P<ellipsis>…|\.\.\.))? ?\[\+?[\d,]+ (?:chars|symbols)\]\s*\Z")
_MAX_MARKER_CHARACTERS = 80
_FINAL_HYPHEN = re.compile(r"-(?<=\w-)[ \t\r]*+\n[ \t]*+\w")  # far faster to find than _BROKEN_WORD
_BROKEN_WORD = re.compile(r"(?<![^\W_])(?P<left>[^\W_]{1,40}+)-(?P<gap>[ \t]*+\r?\n[ \t]*+)(?=(?P<right>[^\W_]++))")
_WORD = re.compile(r"\w++(?:-\w++)*+")
_HYPHENATED_PREFIXES = ("anti", "non", "self", "well", "post", "multi", "ill", "so", "off")
_CONJUNCTION = re.compile("and|or|to|und|oder|en|et|ou|och|og")  # after a suspended hyphen: "pre- and post-war"

# The start of a line, in sentence case, up to a lower-case word that runs into a capitalised one.
_JOINED_HEADING = re.compile(
    r"\n[A-Z][^\n.,;:!?A-Z]{3,80}+(?:(?<= )[A-Z][^\n.,;:!?A-Z]{1,80}+){0,4}+(?<=[a-z]{2})"
    r"(?=(?P<opener>(?:An?|The|This|It|He|She|They|There|In|After|But) [a-z\d])|[A-Z][a-z]+ )"
)

find_line_break_placeholders = partial(find_replacements, re.compile("NEWLINE_CHAR"), "\n")
find_soft_hyphens = partial(find_replacements, re.compile(r"\xad(?:[ \t]*+\r?\n[ \t]*+)?"), "")


def find_escaped_line_breaks(text: str) -> Iterator[Edit]:
    """Yield the edits that turn each backslash escape of a line break in `text` into one, except in a Windows path."""
    return ((*match.span(), "\n") for match in _ESCAPED_LINE_BREAK.finditer(text) if not match["path"])


def find_truncation_marker(text: str) -> Iterator[Edit]:
    """Yield the edit that removes a final "[+2140 chars]" from `text`, with the word that the truncation may split.

    The replacement is "…" if the truncation is inside a sentence. Nothing is yielded if there is no marker.
    """
    if match := _TRUNCATION_MARKER.search(text, max(0, len(text) - _MAX_MARKER_CHARACTERS)):
        is_mid_sentence = match["ellipsis"] and text[match.start() - 1 : match.start()] not in ".!?"
        yield *match.span(), "…" if is_mid_sentence else ""


def find_joined_headings(text: str) -> Iterator[Edit]:
    """Yield the edits that end each heading of `text` that runs into its paragraph: "Ferry sinks in fogA car ferry".

    A name such as easyJet has the same form, so one heading must be followed by a word that only opens a sentence.
    """
    matches = [match for match in _JOINED_HEADING.finditer(f"\n{text}") if match[0].rpartition(" ")[2].islower()]
    if any(match["opener"] for match in matches):
        yield from ((match.end() - 1, match.end() - 1, "\u2029") for match in matches)


def find_broken_words(text: str) -> Iterator[Edit]:
    """Yield the edits that rejoin each word of `text` that is hyphenated at a line end. A compound keeps its hyphen."""
    words: set[str] = set()
    for match in _BROKEN_WORD.finditer(text) if _FINAL_HYPHEN.search(text) else ():
        left, right, words = match["left"], match["right"], words or set(_WORD.findall(text.lower()))
        if not _CONJUNCTION.fullmatch(right):
            has_other_hyphen = "-" in (
                text[match.start() - 1 : match.start()],
                text[match.end("right") : match.end("right") + 1],
            )
            is_compound = _is_compound(left, right, words, has_other_hyphen)
            yield match.start("gap") - (not is_compound), match.end("gap"), ""


def _is_compound(left: str, right: str, article_words: set[str], has_other_hyphen: bool) -> bool:
    """Return whether the hyphen between the word parts `left` and `right` must remain when the lines are joined.

    `article_words` are the lower-case words of the article. `has_other_hyphen` is whether the word has a second one.
    """
    if not (left.isalpha() and right.isalpha() and right.islower()) or f"{left}-{right}".lower() in article_words:
        return True
    if (left + right).lower() in article_words or _is_common_word(left + right):
        return False
    if has_other_hyphen or left.lower() in _HYPHENATED_PREFIXES:
        return True
    is_left_word = len(left) > 2 and (_is_common_word(left) or not left.islower())
    if _is_common_word(right):
        return is_left_word or min(len(left), len(right)) > 4
    return is_left_word and min(len(left), len(right)) > 3 and right.endswith(("ed", "ing"))


def _is_common_word(word: str) -> bool:
    """Return whether the stem of `word` is common in English news."""
    return hash_string(stem_words([word], ENGLISH)[0]) in _load_common_stem_keys()


@cache
def _load_common_stem_keys() -> frozenset[int]:
    """Return the stem hashes of the common words of English news."""
    return frozenset(load_common_words().stem_keys.tolist())
