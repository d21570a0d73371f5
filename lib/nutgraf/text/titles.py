"""Normalization of an article's title."""

import re

from nutgraf.schema.records import infer_outlet
from nutgraf.text.markup.edits import EditedText
from nutgraf.text.markup.html_syntax import find_character_references, find_tags

# Spark applies these two patterns as well, to find out whether a table has a title that `normalize_title` may change.
MARKUP_PATTERN = r"&#?\w{1,32};|<[!/A-Za-z]"
# Group 1 is the last segment of a title without a leading "the", and group 2 is its first three characters.
SUFFIX_PATTERN = r"(?i) (?:[-|–—·•]|::|--) (?!.* (?:[-|–—·•]|::|--) )(?:the )?((.{1,3}).*)$"
_MAX_TITLE_LENGTH = 1000


def normalize_title(title: str | None, outlet: str | None, url: str | None) -> str | None:
    """Return `title` without HTML markup, and without a suffix that names `outlet` or the host of `url`.

    "Dam bursts - The Harbour Gazette" loses its suffix if `outlet` is "Harbour Gazette" or `url` is at
    harbourgazette.example. Returns None if `title` is None or blank.
    """
    title = (title or "").strip()
    if re.search(MARKUP_PATTERN, title):
        for find_edits in (find_character_references, find_tags):  # in this order, because a feed may escape its tags
            title = EditedText(title, find_edits(title)).text
        title = " ".join(title.split())
    if (outlet or url) and len(title) <= _MAX_TITLE_LENGTH and (match := re.search(SUFFIX_PATTERN, title)):
        host = infer_outlet(url) or ""
        names = [outlet or "", host, *host.split(".")[:-1], *(outlet or "").split(".")[:-1]]
        suffix_key = _make_name_key(match[1])
        if suffix_key and suffix_key in map(_make_name_key, names):
            return title[: match.start()].strip()
    return title or None


def _make_name_key(name: str) -> str:
    """Return the letters and digits of `name` in lower case, without a leading "the" or a final "news" or "online"."""
    return re.sub(r"^the|(?<=...)(news|online)$", "", re.sub(r"[\W_]+", "", name.lower()))
