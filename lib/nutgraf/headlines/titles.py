"""Cleaning of article titles, and rejection of those that are not news headlines."""

import re

from nutgraf.schema.records import Article
from nutgraf.text.disclaimers import has_disclaimer_word
from nutgraf.text.tags import parse_word_set

_WIRE_PREFIX = re.compile(
    r"(?:\(?(?:[a-z]{0,4}\d{4,}\W*--|(?:URGENT|BULLETIN|FLASH|BREAKING"
    r"|CORRECTED|REFILE|(?:UPDATE|WRAPUP) ?\d+)\b[\s:-]*"
    r"|(?i:(?:\d+(?:st|nd|rd|th) )?(?:ld|lead)(?:[ -]writethru)?|writethru|urgent|breaking(?: news)?|just in|update[d]?"
    r"|exclusive|roundup|news|watch|video"
    r"|live(?: updates)?|the latest|(?:ap|xinhua) \w+|china focus|scoop)\s*(?::|\)|\s[-–—]\s))\s*)+"
)
_WIRE_SUFFIX = re.compile(
    r"(?=[AE=/(])(?:\b(?:ATTENTION|EDS|Eds)\s?[-:=].*|(?:(?<=\s)=|///).*|/$"
    r"|\((?:\d|[A-Z]{2,3}|(?i:refil|updat|recast|repeat|corrected|more\b|adds?\b|pict|photo|video|graphic|embargo)[^)]*)\)"
    r"(?=\s*(?:$|[(=]|[Bb]y ))(?:.*))"
)
_BYLINE = re.compile(r" [Bb]y ((?:[A-Z][\w'-]+ ){1,2}[A-Z][\w'-]+)$")
_PUBLISHER_SUFFIX = re.compile(r"\s(?:[-–—·•»]|--)\s((?:[A-Z]\S*)(?: \S+){0,4})$")
_PUBLISHER_WORD = re.compile(
    r"\b(?:News|Times|Post|Herald|Tribune|Journal|Daily|Gazette|Guardian|Telegraph|Online|Reuters|CNN\w*|BBC|NPR)\b|\.com"
)
# Questions, teasers, opinions, digests and wire slugs. Applied outside quotations.
_NON_HEADLINE_START = re.compile(
    r"\W*(?:bc|ap)-|\S+-\S+-\S+(?:,|$)"
    r"|\W*(?:why|how|what|when|where|here|this|these|that|it|there|inside|meet|read|let|don.t|no,|yes,|sorry|dear|the"
    r"|(?:a )?(?:look|guide|glossary|list|timeline|chronology) (?:at|to|of)"
    r"|\d+ (?:\w+ )?(?:things|takeaways|ways|reasons|questions|moments))\b"
)
_NON_HEADLINE_MARK = re.compile(r'[?？!！{}<>…"“”]|\.(?:\.\.|(?<=[a-z]{4}\.) \w)')
_NON_HEADLINE_WORDS = parse_word_set("you your we our my i explained takeaways briefs highlights")
_NON_HEADLINE_PHRASE = re.compile(r"here(?<!\where)['’]s|top news|news items|live updates|fact.check")
_OPINION_LABEL = re.compile(
    r"\b(?:opinion|editorial|commentary|analysis|column|op-ed|review|feature|profile|factbox|q&a|transcript)\s?[:|]"
    r"|\|\s*(?:opinion|editorial|commentary|analysis)"
)
_QUOTATION = re.compile(r"[‘'\"“`](?<!\w.).*?[’'\"”](?!\w)")
_MINOR_WORDS = parse_word_set("a an the and or but as at by for from in of on to with")


def clean_title(title: str, article: Article) -> str | None:
    """Return `title`, of `article`, without wire tags, byline or publisher; None if it is not a news headline.

    `title` has collapsed whitespace. A title in capitals is converted to title case.
    """
    if (":" in title or "|" in title) and _OPINION_LABEL.search(title.lower()):
        return None
    segments = title.split("|")
    if len(segments) > 1 and not has_disclaimer_word(title):
        title = max(segments, key=len).strip()
    title = _WIRE_SUFFIX.sub("", title[prefix.end() :] if (prefix := _WIRE_PREFIX.match(title)) else title).rstrip()
    if (match := _BYLINE.search(title)) and match[1].split()[-1] not in article.text:
        title = title[: match.start()]
    while (match := _PUBLISHER_SUFFIX.search(title)) and _is_publisher(match[1], article):
        title = title[: match.start()]
    if not title or _is_non_headline(_QUOTATION.sub("quotation", title).lower()):
        return None
    if title.isupper():
        title = re.sub(r"[^\W\d_][\w.]*", lambda word: _restore_case(word, article.text), title)
    if title[-1] == "." and title[-3:].islower():
        title = title[:-1]
    return title.rstrip(" :;,-")


def _is_non_headline(title: str) -> bool:
    """Return whether the lowercase `title` is a question, teaser, opinion, digest or wire slug."""
    return bool(
        _NON_HEADLINE_START.match(title)
        or _NON_HEADLINE_MARK.search(title)
        or not _NON_HEADLINE_WORDS.isdisjoint(re.findall(r"\w+", title))
        or _NON_HEADLINE_PHRASE.search(title)
    )


def _is_publisher(suffix: str, article: Article) -> bool:
    """Return whether the title `suffix` names the publisher of `article`, and not a source or a verdict."""
    if has_disclaimer_word(suffix):
        return False
    is_unused_name = suffix.istitle() and suffix.count(" ") < 3 and suffix.lower() not in article.text.lower()
    is_attribution = suffix.lower() in ("report", "reports", "source", "sources", "study", "poll")
    return suffix == article.outlet or bool(_PUBLISHER_WORD.search(suffix)) or (is_unused_name and not is_attribution)


def _restore_case(match: re.Match[str], text: str) -> str:
    """Return the uppercase word `match` in title case, unless the article `text` uses it as an acronym.

    A minor word after the start, or a clitic such as the s of "Ana's", is in lower case. A word with inner dots, or a
    listed acronym such as US, is unchanged.
    """
    word, start = match[0], match.start()
    if start > 1 and match.string[start - 1] in "'’" and match.string[start - 2].isalpha() and len(word) < 3:
        return word.lower()
    if start and word.lower() in _MINOR_WORDS:
        return word.lower()
    is_acronym = "." in word[:-1] or word in ("US", "UN", "UK", "EU", "GOP", "TV")
    if not is_acronym and len(word) < 6 and word in text:
        is_acronym = re.search(rf"{word}\b(?! [A-Z]{{2}})(?:(?<=[a-z,] {word})|(?<=[a-z,] \({word}))", text) is not None
    return word if is_acronym else word.capitalize()
