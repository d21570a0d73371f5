"""Removal of a publisher's name from an article, so that it is no evidence that two articles are one story."""

import re
from functools import lru_cache

_TITLE_SUFFIX = re.compile(r"\s(?:[|–—-]|::)\s+((?:[^\W\d][\w.&'’]*+ ?){1,6}+)$")
_TITLE_LABEL = re.compile(r"([^:|]{1,30})[:|] ")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_MIN_HEADLINE_WORDS = 3
_MAX_NAME_LENGTH = 60


def remove_publisher(title: str, text: str, outlet: str | None) -> tuple[str, str]:
    """Return `title` and `text` without the name of `outlet`, or the name that ends a title as in "... | Name".

    A label that starts the title, as in "Morning briefing: ...", moves to a paragraph of its own in the text.
    """
    names = outlet.split(".")[:-1] if outlet and _HOST.fullmatch(outlet) else [outlet or ""]
    while (suffix := _TITLE_SUFFIX.search(title)) and _is_name(suffix[1]) and _is_headline(title[: suffix.start()]):
        names.append(suffix[1])
        title = title[: suffix.start()]
    if (label := _TITLE_LABEL.match(title)) and _is_headline(title[label.end() :]):
        title, text = title[label.end() :], f"{label[1]}\n{text}"
    for pattern in filter(None, map(_compile_name, names)):
        title, text = pattern.sub(" ", title), pattern.sub(" ", text)
    return title, text


def _is_name(text: str) -> bool:
    """Return whether `text` is a host name, or neither its first nor its last word is in lower case."""
    words = text.split()
    return not (words[0].islower() or words[-1].islower()) or bool(_HOST.fullmatch(text))


def _is_headline(text: str) -> bool:
    """Return whether `text` has at least _MIN_HEADLINE_WORDS words."""
    return len(text.split()) >= _MIN_HEADLINE_WORDS


@lru_cache(maxsize=4096)
def _compile_name(name: str) -> re.Pattern[str] | None:
    """Return a pattern for `name`, capitalized and with any spacing, or None if its length is implausible.

    So "dailybugle" matches "Daily Bugle", and "time" does not match the common noun.
    """
    letters = "".join(filter(str.isalnum, re.sub(r"(?i)^the ", "", name)))
    if not 3 <= len(letters) <= _MAX_NAME_LENGTH:
        return None
    # The literal first letter comes before the boundary test, so that the search skips to its occurrences.
    remainder = "".join(f"[ .&'’-]{{0,3}}{letter}" for letter in letters[1:])
    return re.compile(rf"{letters[0].upper()}(?<![A-Za-z].)(?i:{remainder})(?![A-Za-z])")
