"""Detection of an English cookie-consent or bot-check page that a crawler saved in place of an article."""

import re

_MAX_PAGE_CHARACTERS = 2500
_MIN_CUE_COUNT = 2
_TOPIC_WORDS = ("cookie", "javascript", "captcha", "robot", "human", "browser", "unusual")
_CONSENT_CUE = re.compile(
    r"personali[sz]|consent|your (?:device|browser|choices|preferences|experience|privacy)|accept all"
    r"|(?:the|this|our) (?:web)?site|(?:our|its) partners"
    r"|(?:we|to) (?:use|store|measure)|(?:necessary|required|essential) cookies"
)
_BOT_CHECK_CUE = re.compile(
    r"\byou(?: are|['’]re)? (?:not )?(?:an? )?(?:robot|human)|enable (?:javascript|cookies)|your (?:browser|connection)"
    r"|unusual (?:traffic|activity)|access (?:is )?denied|security check|captcha|\bray id|your (?:computer )?network"
)
# A report about cookies or bots has the same vocabulary, but attributes or narrates something.
_REPORTING_WORD = re.compile(
    r"\b(?:said|says|told|announced|according to|reported|fined|ruled|found|was|were|\w+day)\b"
)


def is_interstitial_page(text: str) -> bool:
    """Return whether all of the article `text` is a cookie-consent notice or a bot check."""
    if len(text) > _MAX_PAGE_CHARACTERS or not any(map((text := text.lower()).__contains__, _TOPIC_WORDS)):
        return False
    consent_cues = set(_CONSENT_CUE.findall(text)) if "cookies" in text else ()
    if max(len(consent_cues), len(set(_BOT_CHECK_CUE.findall(text)))) < _MIN_CUE_COUNT:
        return False
    # A short article with a notice appended is mostly about something else.
    sentences = re.split(r"[.!?]\s+|\n+", text.strip())
    related_count = sum(
        bool("cookie" in sentence or _CONSENT_CUE.search(sentence) or _BOT_CHECK_CUE.search(sentence))
        for sentence in sentences
    )
    return 3 * related_count >= 2 * len(sentences) and not _REPORTING_WORD.search(text)
