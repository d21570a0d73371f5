"""Markdown syntax and list markers in an article's text."""

import re
from collections.abc import Iterator
from functools import partial

from nutgraf.text.markup.edits import Edit

_LINK = re.compile(
    r"\[(?P<content>[^\[\]]{0,500}+)\]\((?=[a-z]+:\S|[/#.]|[\w-]+[./]\w)"
    r"(?:[^\s()]|\([^\s()]*+\)){1,2000}+(?: \"[^\"\n]{0,300}+\")?\)"
)
# A delimiter inside a word, as in a censored word or a user name, or between spaces, as in a dash, is not emphasis.
_EMPHASIS = (
    r"{0}(?<![\w*@#/\\]{0})(?P<more>{0}{{0,2}}+)(?=[^\s.,;:!?)])"
    r"(?P<content>[^{0}\n]{{1,1000}}+)(?<=\S){0}(?P=more)(?![\w*])"
)
BULLETS = "-*+•▪●◦‣"
_LINE_MARKER = re.compile(
    rf"(?<![^\n\u2028\u2029])[ \t]*+(?:(?P<heading>#{{1,6}} +(?P<title>[^\n]*+))|(?P<quotation>(?:> ?)++)"
    rf"|(?P<item>(?:[{BULLETS}]|\d\d?[.)])[ \t]++)(?![a-z])(?=[\w\"“'‘`$£€(\[]))"
)


def find_links(text: str) -> Iterator[Edit]:
    """Yield the edits that reduce each link of `text` to its label, and remove each image."""
    for match in _LINK.finditer(text):
        if text[match.start() - 1 : match.start()] == "!":
            yield match.start() - 1, match.end(), ""
        else:
            yield from _remove_delimiters(match)


def _find_emphasis(pattern: re.Pattern[str], text: str) -> Iterator[Edit]:
    """Yield the edits that reduce each match of `pattern` in `text` to its group `content`."""
    return (edit for match in pattern.finditer(text) for edit in _remove_delimiters(match))


find_asterisk_emphasis = partial(_find_emphasis, re.compile(_EMPHASIS.format(r"\*")))
find_underscore_emphasis = partial(_find_emphasis, re.compile(_EMPHASIS.format("_")))


def find_line_markers(text: str) -> Iterator[Edit]:
    """Yield the edits that remove the markers of the headings, block quotations and list items of `text`.

    A heading or an item becomes a paragraph. A single bullet may be a dash that starts a wrapped line, and numbers
    that do not count from 1 may be dates, so these are kept.
    """
    matches = list(_LINE_MARKER.finditer(text))
    markers = [match["item"].rstrip(" \t.)") for match in matches if match["item"]]
    has_numbered_list = {"1", "2"} <= set(markers)
    has_bulleted_list = sum(not marker.isdigit() for marker in markers) > 1
    for match in matches:
        if match["heading"]:
            yield match.start(), match.start("title"), "\u2029"
            yield match.start("title") + len(match["title"].rstrip("# \r")), match.end(), "\u2029"
        elif match["quotation"]:
            yield *match.span(), ""
        elif has_numbered_list if match["item"][0].isdigit() else has_bulleted_list:
            yield *match.span(), "\u2029"


def _remove_delimiters(match: re.Match[str]) -> tuple[Edit, Edit]:
    """Return the edits that delete all of `match` but its group `content`."""
    return (match.start(), match.start("content"), ""), (match.end("content"), match.end(), "")
