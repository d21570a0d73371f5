"""Removal of datelines. A prefix is a dateline only if each of its parts is a known location, date or news agency."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from nutgraf.numeric.package_data import resolve_package_file

LOCATIONS_FILE = resolve_package_file("text/locations.txt")  # written by scripts/rebuild_locations.py

_SEARCH_CHARACTERS = 1500  # a dateline follows at most a headline, a byline and some captions
_GALLERY_CHARACTERS = 20_000  # but after a button label, a whole gallery of captions may come first
_MAX_DATELINE_CHARACTERS = 90
_AGENCY = (
    r"(?:(?:The )?Associated Press|AP|(?i:(?:Thomson )?Reuters(?: Foundation| Breakingviews)?"
    r"|Xinhua|Bloomberg|Kyodo|Yonhap|Interfax|dpa|Bernama)"
    r"|AFP|AFX|Agence [A-Z][\w-]+|UPI|PTI|IANS|ANI|ANSA|EFE|TASS|AAP|PA|CP|CNA|VNA|TTXVN|IPS|RNS|JTA|NYT|BBC|NPR|VOA"
    r"|(?:CNN|CBS|NBC|ABC|CNBC|FOX|Fox)(?: ?(?:News|Money|Business))?|MarketWatch|Wire|Newsline|[A-Z][a-z]+wire"
    r"|(?:[A-Z][a-z]+ ){1,2}News (?:Agency|Service)"
    r"|(?:[KW][A-Z]{1,3}|CBS[A-Z]\w{1,12})(?:-TV|\d\d?|\.com)?)"  # a broadcaster's call sign
)
_AGENCIES = rf"\( ?{_AGENCY}(?:/{_AGENCY})* ?\)"
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ.'’-]+(?:(?:[ /]| and )[A-ZÀ-Þ][A-ZÀ-Þ.'’-]*){0,4}"
_NAME = r"[A-ZÀ-Þ][\w.'’-]++(?: [A-ZÀ-Þ][\w.'’-]++){0,2}+"
_DETAILS = r"(?P<details>(?: ?, ?(?:[A-ZÀ-Þ\d](?:[^\W_]|[.'’])*+ ?){1,3}(?:[a-zéû]{3,9}(?: \d{4})? ?)?){0,3})"
_DASH = r"(?:_|--+|[—–―]|(?<=[ )])-(?=\s))(?=\s*[^\sa-z])"
_DATELINE = re.compile(
    # The label of a page's button, fused to the lead, goes like a dateline.
    # The lookahead only saves time: every dateline starts in capitals, or has a bracket or a dash.
    rf"[ \t]*+(?=[A-ZÀ-Þ][A-ZÀ-Þ.'’-]|[^(_—–―\n-]*+[(_—–―-])"
    rf"(?:(?P<label>CLOSE|SHARE THIS ARTICLE) (?=[A-Z][a-z ]|[A-Z]+ ?[—–])|(?![KW]){_AGENCY} {_DASH}"
    rf"|[A-Z][a-z]{{2,4}} \d\d? {_AGENCIES} {_DASH}"
    rf"|(?:(?P<location>{_CAPITALS}(?![a-z])|{_NAME}(?=[^()\n]*\(| —[^—]*$)){_DETAILS} ?)?"
    rf"(?:(?P<agency>{_AGENCIES})(?: ?{_DASH}|(?= ?[A-Z\"“])(?! (?:C[EFO]O|Chief|Chair)))|(?(location){_DASH}|(?!))))"
)
_DATE = re.compile(
    r"(?i)(?:\d\d? )?(?:jan|f[eé][bv]|ma[ryi]|a[pv]r|ju[nli]|aug|août|sep|oct|nov|d[eé]c)[a-zéû]{0,6}\.?(?: ?\d{1,4})?"
    r"|\d{4}"
)
_STATE_ABBREVIATION = re.compile(
    r"(?:Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ga|Ill|Ind|Kans?|Ky|La|Md|Mass|Mich|Minn|Miss|Mo|Mont|Neb|Nev|Okla|Ore"
    r"|Pa|Tenn|Tex|Va|Vt|Wash|Wis|Wyo|W\. ?Va|[NS]\.[CDHJMY]|R\.I|D\.C)\.?|DC"
)
_CHINESE_DATELINE = re.compile(
    r"\s*(?:(?:[\u4e00-\u9fff]{2,14}\d{1,2}月\d{1,2}日[电讯電訊]|本报讯"
    r"|【[\u4e00-\u9fff]{2,6}(?:[网網社]|[日时時晚早][报報])(?:综合)?(?:报道|報道|[讯訊电電])?】)"
    r"\s*(?:[（(]记者[^）)\n]{1,30}[）)])?)"
)


def blank_dateline(text: str) -> str:
    """Return `text` with its dateline ("LISBON, May 3 (Wire) -") replaced by the same number of line breaks.

    `text` is returned unchanged if it has no dateline, or if the 20 characters after it are blank.
    """
    for match in _find_datelines(text):
        if text[match.end() : match.end() + 20].strip():
            text = text[: match.start()] + "\n" * len(match[0]) + text[match.end() :]
    return text


def normalize_location(name: str) -> str:
    """Return the lookup key of the location `name`: lowercase ASCII letters only."""
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())


def _find_datelines(text: str, start: int = 0, end: int = _SEARCH_CHARACTERS) -> Iterator[re.Match[str]]:
    """Yield the first dateline that starts a line of `text[start:end]`, after a button label if one comes first."""
    for line in text[start:end].splitlines(keepends=True):
        pattern = _CHINESE_DATELINE if line[0] > "\u2e80" else _DATELINE
        match = len(line) > 1 and pattern.match(text, start, start + _MAX_DATELINE_CHARACTERS)
        if match and (pattern is _CHINESE_DATELINE or not match["location"] or _has_known_location(match)):
            yield match
            if pattern is _CHINESE_DATELINE or not match["label"]:
                return
            if end < _GALLERY_CHARACTERS:
                yield from _find_datelines(text, match.end(), _GALLERY_CHARACTERS)
                return
        start += len(line)


def _has_known_location(match: re.Match[str]) -> bool:
    """Return whether the `location` and `details` groups of the dateline `match` hold only locations and dates.

    An unlisted name is a location if a listed region follows it, if both a date and an agency do, or if the article
    has it after "in" or "near".
    """
    location = match["location"]
    details = [detail.strip() for detail in match["details"].split(",")[1:]]
    if details and details[0].isdecimal():  # "LONDON, 1940" sets a scene
        return False
    regions = [detail for detail in details if not _DATE.fullmatch(detail)]
    if regions:
        return all(_is_location(region, match.string) for region in regions)
    if details and match["agency"] and not location.upper().endswith(("ED", "AL", "ION")):  # not "ALLEGED"
        return True
    return all(_is_location(name, match.string) for name in re.split("/| and ", location))


def _is_location(name: str, text: str) -> bool:
    """Return whether `name` is a listed location or state abbreviation, or is used as a location in `text`."""
    if normalize_location(name) in _load_locations() or _STATE_ABBREVIATION.fullmatch(name):
        return True
    return any(f"{cue} {name.title()}" in text for cue in (" in", "In", " near", " outside", "town of", "city of"))


@cache
def _load_locations() -> frozenset[str]:
    """Return the keys in LOCATIONS_FILE, whose first line is a header."""
    return frozenset(LOCATIONS_FILE.read_text(encoding="utf-8").splitlines()[1:])
