"""The attribution that closes a sentence, as in "..., police said"."""

import re

from nutgraf.headlines.deletions import drop_articles
from nutgraf.headlines.tokens import VERB, Tokens
from nutgraf.text.tags import parse_word_set

_ATTRIBUTION = re.compile(
    r",(\"?)(?:(Sp)[^,]+(?:,.*)?|[^,XFVuSg&\"Rb!Apoh][^,XF\"RkAu]{0,15}?X?[SV]"
    r"(?:B?e?o?e?Dm?|w|l[PD]|(?<=S)[^,]+|p[^,]+)?|(S)[^,XFV]{1,9})(?:,g[^,]*)?\.$"
)
_SOURCE_HEAD = re.compile(r"Sp[at]?(?:[wNSVs9'-]|\.(?!$))*[wNS](?=[o,kRgVD]|(?<=[^w].)p|(?<=[atp].)p|\.$)")
_LISTENER = re.compile(r"[at]?[wN.'-]*[wN]|.*(?=\.)")  # of "told"
_NEUTRAL_VERBS = parse_word_set("according said says say reported reports announced confirmed told")
_ATTRIBUTION_VERBS = _NEUTRAL_VERBS | parse_word_set("showed shows found warned claimed alleged")
_OFFICIAL_SOURCES = parse_word_set(
    "police official officials authorities agency media broadcaster press radio television "
    "newspaper spokesman spokeswoman "
    "spokesperson statement ministry department office cnn"
)
_PARTISAN_SOURCE = re.compile(r"rebel|opposition|milit|army|defen[cs]e|campaign|party|rival|state (?:media|t|news|run)")
# A source that a headline names briefly, after a colon.
_GENERIC_SOURCE = re.compile(
    r"[^,]*? (?:((?:(?!The )[A-Z][\w.]* ){0,3}(?:officials?|authorities|police|prosecutors|experts|scientists|study))"
    r"|(sources?|(?:people|person)(?= familiar))|report(?:s|ed)?|Times|Post|Journal|newspaper)"
    r"\b(?! (?:by|from|for|of|close) )"
)
_NAMED_CULPRIT = re.compile(
    r" (?:by|when|after|as|in) (?:\S+ ){0,3}(?:troops|forces|soldiers|police|army|(?:air)?strike)"
)
# A public act, a casualty, or an event without a named culprit.
_ROUTINE_EVENT = re.compile(
    r" (?:accused|approved|voted|signed|arrived|visited|met|elected|appointed|announced|opened|launched|began|died"
    r"|resigned|sentenced|arrested|evacuated|rescued|crashed|collapsed|erupted|exploded|toll|urged|issued|ordered|agreed"
    r"|postponed|expelled|applied|held|decided|is to"
    r"|(?:was|were|been) (?:killed|injured|wounded|hurt|shot|taken|found|charged|released))\b"
    r"|^(?: \S+){0,3}? (?:gunm[ae]n|assailants|bomb|bomber|blast|explosion|(?:earth)?quake|fire|storm|hurricane|typhoon"
    r"|floods?|avalanche|landslide)s? "
)


def split_attribution(tokens: Tokens) -> tuple[Tokens, str]:
    """Return `tokens` without a closing attribution, and its shortened text, such as ": police" or ", Reis said".

    The text is "" if the report is uncontested, or if there is no attribution that can be shortened safely.
    """
    match = _ATTRIBUTION.search(tokens.tags) if "S" in tokens.tags else None
    if (
        not match
        or match[1]
        or _ATTRIBUTION_VERBS.isdisjoint(tokens.words[match.start() : -1])
        or not VERB.search(tokens.tags, 0, match.start())
        or tokens.tags[0] in "SguA"
        or tokens.has_qualifier(match.start(), len(tokens.tags))
    ):
        return tokens, ""
    start, end = match.start() + 1, len(tokens.tags) - 1
    claim = tokens.delete(start - 1, end)
    if _is_neutral(claim, tokens.words[start:]):
        if _is_routine_report(claim, tokens.words[start:]):
            return claim, ""
        if source := _GENERIC_SOURCE.match("".join(tokens.texts[start:])):
            return claim, f": {source[1] or ('sources' if source[2] else 'report')}"
    if match[3]:  # "said police"
        end = start + len(tokens.tags[start:end].partition(",")[0])
    elif not match[2]:
        verb_index = next(index for index in range(start, end) if tokens.words[index] in _ATTRIBUTION_VERBS)
        listener = _LISTENER.match(tokens.tags, verb_index + 1) if tokens.words[verb_index] == "told" else None
        end = listener.end() if listener else verb_index + 1
    elif head := _SOURCE_HEAD.match(tokens.tags, start):
        end = head.end()
    return claim, "," + "".join(drop_articles(tokens.delete(0, start))[: end - start])


def _is_neutral(claim: Tokens, source_words: list[str]) -> bool:
    """Return whether `source_words` neither doubt `claim` nor name a party to it, and `claim` blames no armed force."""
    return not (
        _NEUTRAL_VERBS.isdisjoint(source_words)
        or _PARTISAN_SOURCE.search(" ".join(source_words))
        or _NAMED_CULPRIT.search("".join(claim.texts))
    )


def _is_routine_report(claim: Tokens, source_words: list[str]) -> bool:
    """Return whether `source_words` name an official source, and the first clause of `claim` is a routine event."""
    verb = VERB.search(claim.tags)
    return bool(
        verb
        and not _OFFICIAL_SOURCES.isdisjoint(source_words)
        and {"anonymity", "familiar", "unnamed"}.isdisjoint(source_words)
        and _ROUTINE_EVENT.search("".join(claim.texts[: verb.end() + 2]).lower())
        and "!" not in claim.tags[: verb.end() + 8]
        and "by" not in claim.words[verb.end() : verb.end() + 6]
    )
