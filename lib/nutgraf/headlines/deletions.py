"""Deletions inside a sentence that a headline does not need. Negations, conditions and sources are kept."""

import re

from nutgraf.headlines.tokens import Tokens
from nutgraf.text.tags import parse_word_set

_MAX_TOKENS = 32  # no headline reaches further into its sentence
_INTRODUCTION = re.compile(
    r"((?:[pog][^,\"XF]*|(?:[uA!]|[^,XFVS]{0,5}A|p[^,XFVS]*[kR])[^,\"]*),(?=[taNZ]|w[^,]*[XFVS])|l[Pw],)"
)
_APPOSITION = re.compile(r"[^,_XFVS]*[Nw.)9](,[RatHVgwNs9p][^_\"]*?,|_[^_]+_)(?=[XFVS]|oD[VS])")
_INNER_APPOSITION = re.compile(r"NN(,[RtaH][^,\"_]+,)(?=[po&])")
_DASHED_PARENTHETICAL = re.compile(r"[^_]*[wN](_[^_]+_)(?=[pXFVS])")
_STATE_AFTER_CITY = re.compile(r"[^,]*pN+(,N{1,2}\.?,(?=[XFVSpo])|,N\.,(?=w))")
_SETTING = re.compile(r"S(?<!,S)(?:w|tN+|N+)?([po][^XFVSkR,\"]{1,10})k[thiNw]")  # "said in a statement that"
_SAID_THAT = re.compile(r"Sk(?=[thiNw])")
_PERFECT_AUXILIARY = re.compile(r"[^XFVSkR]*[wN.](X)[VS](?=[atHN9ik])")
_COMPANY_SUFFIX = re.compile(r"N\.(?<=NN\.)(?=.)")
_ABBREVIATION = re.compile(r"\([Ns][N.,-]*\)")
_DAY = re.compile(
    r"(?=[eoD])(?:(?<=[NwVS9.)gX])(?<!,V)e?o?e?Dm?(?=[VSkpoAuat.,]|&[VS]|g[atwN]|w[VS])"
    r"|(?<=[wN][VS])o?Dm?(?=[w9ihHN]))"
)
# With one of these, a weekday may be a part of the news: "banned sales on Sunday".
_SCHEDULE_WORD = re.compile(
    r" (?:ban|prohibit|allow|permit|clos|open|deadline|schedul|plan|postpon|delay|mov|set|is |are |began|start|end|due)"
)
_DEICTIC_WORDS = parse_word_set("here today yesterday")
_MOTION_VERB = re.compile(r"fl[eoy]|came|com[ei]|arriv|return|brought|sent|mov|travel|li[ve]{2}|stay|remain")
_FULL_NAME = re.compile(r"N(?<=[Nw.]N)(?:N\.)?N(?=[^N-])")
_ROLES = parse_word_set(
    "president minister secretary leader speaker counsel governor senator chairman chairwoman chief executive director "
    "adviser mayor state elect sen rep gov gen general"
)
_ROLE_MODIFIERS = parse_word_set("former acting deputy special senior chief national security u s us")
# An article before a noun phrase, at the start or after a full verb, a preposition or a comma.
_ARTICLE = re.compile(r"[at](?=[wN9VgSlP*!B])(?:(?<=^.)|(?<=[VSgpo,&Ak].)|(?<=[pF!]w.))")
_ARTICLE_GOVERNORS = parse_word_set("like than become became becoming remained remains remain being be")
_PARTITIVES = parse_word_set("one two three some several many most much all each any none half part rest out end top")
_ARTICLE_IDIOMS = parse_word_set(
    "few little lot number third quarter half dozen couple hour day week month year hague same rich poor wealthy "
    "elderly public way rest right left world total past"
)


def drop_asides(tokens: Tokens) -> Tokens:
    """Return `tokens` without an introductory phrase, appositions, labels, job titles and the date of a past event."""
    match = _ABBREVIATION.search(tokens.tags)
    if match and tokens.texts[match.start() + 1].isupper() and not tokens.has_qualifier(match.start() + 1, match.end()):
        tokens = tokens.delete(*match.span())
    tokens = _drop_weekday(_drop_deictic_word(tokens))
    for find_span, is_optional in (
        (_STATE_AFTER_CITY.match, False),
        (_INTRODUCTION.match, False),
        (_APPOSITION.match, True),
        (_INNER_APPOSITION.search, False),
        (_DASHED_PARENTHETICAL.match, False),
    ):
        if (match := find_span(tokens.tags)) and _is_deletable(tokens, *match.span(1)):
            tokens = tokens.delete(*match.span(1), is_optional)
    match = _SETTING.search(tokens.tags)
    if match and tokens.words[match.start(1)] in ("in", "at", "on", "during") and _is_deletable(tokens, *match.span(1)):
        tokens = tokens.delete(*match.span(1))
    if (match := _SAID_THAT.search(tokens.tags)) and tokens.words[match.start()] in ("said", "says", "announced"):
        tokens = tokens.delete(match.start() + 1, match.end())
    for match in reversed(list(_COMPANY_SUFFIX.finditer(tokens.tags))):
        if tokens.words[match.start()] in ("inc", "corp", "ltd"):
            tokens = tokens.delete(*match.span())
    if not _ROLES.isdisjoint(tokens.words[:_MAX_TOKENS]):
        tokens = _drop_roles(tokens)
    match = _PERFECT_AUXILIARY.match(tokens.tags)
    if match and tokens.words[match.start(1)] in ("has", "have") and tokens.words[match.end(1)].endswith("ed"):
        tokens = tokens.delete(*match.span(1))
    return tokens


def _drop_roles(tokens: Tokens) -> Tokens:
    """Return `tokens` with each job title before a full name made optional."""
    position = 0
    while match := _FULL_NAME.search(tokens.tags, position, _MAX_TOKENS):
        tags, words, end = tokens.tags, tokens.words, match.start()
        start, position = end - 1 - (tags[end - 1] == "."), end + 1
        if words[start] not in _ROLES or (words[start] == "general" and words[start - 1] != "attorney"):
            continue
        start -= 2 * (words[start - 2 : end] == ["secretary", "of", "state"])
        while start and (tags[start - 1] in "N.-" or words[start - 1] in _ROLE_MODIFIERS):
            start -= 1
        # In "Health and Human Services Secretary" the title starts before the function word.
        is_whole = (
            re.fullmatch(r"|.?[VSkuAg]|[^N]?[po&,]", tags[max(start - 2, 0) : start]) and words[start - 1] != "of"
        )
        if is_whole and tags[start] in "Nws" and words[start] != "s":
            tokens, position = tokens.delete(start, end, is_optional=True), start + 2
    return tokens


def drop_articles(tokens: Tokens) -> list[str]:
    """Return `tokens.texts` with an empty string for each article that headline grammar omits."""
    texts = tokens.texts.copy()
    for index in map(re.Match.start, _ARTICLE.finditer(tokens.tags, 0, _MAX_TOKENS)):
        if (
            texts[index][0] == " "
            and (index == 0 or texts[index].islower())
            and tokens.words[index - 1] not in _ARTICLE_GOVERNORS
            and not (tokens.words[index - 1] == "of" and _is_name_or_partitive(tokens, index - 2))
            and tokens.words[index + 1] not in _ARTICLE_IDIOMS
            and not tokens.tags.count('"', 0, index) % 2
        ):
            texts[index] = ""
    return texts


def _is_name_or_partitive(tokens: Tokens, index: int) -> bool:
    """Return whether the token at `index`, before "of the", needs that article: "Speaker", "several"."""
    return tokens.tags[index] not in "wu" or tokens.words[index] in _PARTITIVES


def _drop_deictic_word(tokens: Tokens) -> Tokens:
    """Return `tokens` without a "here", "today" or "yesterday" that only locates a past event."""
    for word in sorted(_DEICTIC_WORDS.intersection(tokens.words)):
        index = tokens.words.index(word)
        if (
            index
            and re.fullmatch("[wNVS][VSkpoDAuat.,]", tokens.tags[index - 1 : index + 2 : 2])
            and re.fullmatch('[^F!"]*[VS][^F!"]*', tokens.tags[: index + 2])
            and not (_MOTION_VERB.match(tokens.words[index - 1]) and word == "here")
            and not _SCHEDULE_WORD.search("".join(tokens.texts[:index]))
        ):
            tokens = tokens.delete(index, index + 1)
    return tokens


def _drop_weekday(tokens: Tokens) -> Tokens:
    """Return `tokens` without a weekday that dates a past event."""
    match = _DAY.search(tokens.tags) if tokens.tags.count("D", 0, 20) == 1 else None
    if (
        not match
        or re.search("[F!]", tokens.tags[: match.end()])
        or not re.search("[VS]", tokens.tags[: match.end() + 2])
    ):
        return tokens
    # "Black Friday", and "a poll released Monday showed"
    is_required = re.fullmatch(r"[NX]D[p.,]|VD[VS]", tokens.tags[match.start() - 1 : match.end() + 1])
    is_scheduled = _SCHEDULE_WORD.search("".join(tokens.texts[: match.start()]))
    return tokens if is_required or is_scheduled else tokens.delete(*match.span())


def _is_deletable(tokens: Tokens, start: int, end: int) -> bool:
    """Return whether `tokens` from index `start` up to `end` hold no negation, hedge, attribution or qualifier."""
    return not (
        re.search("[!S]", tokens.tags[start + (tokens.words[start] == "despite") : end])
        or tokens.has_qualifier(start, end)
    )
