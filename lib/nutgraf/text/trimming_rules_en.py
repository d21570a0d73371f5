"""English trimming rules, as patterns over a sentence's tag string (see `tags`) and its tokens.

Each rule lists what may be deleted; anything unlisted stays. A verb is X (is, has), F (will), V (resigned) or S (said).
"""

import re
from collections.abc import Callable, Iterator

from nutgraf.text.tags import parse_word_set

TokenSpan = tuple[int, int]  # a range of the sentence's tokens
TokenGetter = Callable[[], list[str]]  # returns the text of each token of the sentence

_REPORTING_VERBS = parse_word_set(
    "ruled showed found concluded predicted explained noted declared alleged asserted contended complained "
    "said says told announced reported confirmed warned argued testified wrote tweeted stated insisted acknowledged "
    "admitted denied added claimed suggested indicated revealed disclosed conceded"
)
# A weekday next to one of these dates the act. After its object, it may be a part of the object: "approved trading on
# Sunday".
_DECISION_VERBS = parse_word_set(
    "tried attempted prepared struggled pressed pushed responded joined "
    "voted ruled agreed decided approved passed rejected pledged vowed promised urged accused ordered proposed "
    "refused declined threatened demanded appealed called asked offered failed moved sought"
)
# Verbs of a single event, which a weekday dates even after an object.
_EVENT_VERBS = parse_word_set(
    "voiced expressed denounced hailed mocked lashed assailed questioned grilled testified pardoned impeached named "
    "picked tapped withdrew conceded clinched secured seized captured toppled destroyed devastated battered pounded "
    "plowed ploughed headed entered reached visited toured flew fled escaped vanished disappeared published "
    "posted introduced dealt handed delivered sent thrust sparked triggered prompted confronted warned urged accused "
    "burst collapsed crashed exploded erupted sank capsized derailed struck hit slammed rocked shook swept tore "
    "ripped broke resigned quit apologized apologised pleaded sentenced convicted acquitted indicted charged sued "
    "signed vetoed unveiled launched fired ousted elected nominated appointed won defeated met arrived landed "
    "returned attacked stormed raided clashed surrendered condemned criticized criticised praised defended blasted "
    "dismissed upheld overturned endorsed filed issued released began kicked gathered marched rallied spoke"
)
# With a number, these may give one day's count: "The virus killed 900 people on Monday".
_COUNT_VERBS = parse_word_set(
    "killed died injured wounded shot arrested detained rescued evacuated fell rose plunged surged reported confirmed "
    "added hit struck fired launched arrived landed returned released issued won charged"
)
_TOTAL_VERBS = parse_word_set("recorded registered logged saw lost gained sold")
_INCIDENT_NOUNS = parse_word_set(
    "when train plane airliner helicopter bus ferry ship "
    "bomb bomber bombing blast explosion crash collision earthquake quake tornado avalanche landslide gunman gunmen "
    "shooting attack ambush accident fire stampede"
)
_AGENT_NOUNS = parse_word_set(
    "police officials authorities prosecutors lawmakers senators leaders judge jury court council government "
    "administration president minister mayor governor committee panel commission agency company regulators board "
    "parliament ministry department spokesman spokeswoman campaign"
)
_NUMBER_WORDS = parse_word_set(
    "one two three four five six seven eight nine ten eleven twelve dozen dozens scores hundreds thousands"
)
# In a sentence with one of these, the weekday may be contrasted, referred to or itself the news.
_CALENDAR_WORDS = parse_word_set(
    "day days date deadline today yesterday tomorrow tonight hours eve alone daily sabbath holiday birthday "
    "anniversary weekday weekend schedule instead rather every alibi"
)
_DAY_NAME_PREFIXES = parse_word_set("black bloody cyber super good easter palm ash fat giving on")
_AGE_WORDS = parse_word_set(
    "age aged ages old older oldest young younger youngest elderly teen teenage teenager minor underage birth born "
    "pregnant married marry retire retired retirement pension veteran points scored score votes seats goals"
)
_ADULT_AGES = range(25, 80)  # outside this range an age is often the news

_WEEKDAY = re.compile(r"e?o?e?Dm?")
_DATE_CONTINUATION = re.compile(r"[-'M9]|&[lPmMt9]|,[M9atH!]|t9")  # Monday's, Monday 3 May, Monday, a day after
_CLAUSE_CONTINUATION = re.compile(r"[XFVS!w&]|,(?![^,XFVS]+S\.$|g)")  # anything but ", police said." or ", killing"
_OBJECT = re.compile(r"[atHhiNw9sZB'.*p-]*")
_AGE = re.compile(r"(?:^|[NZ]\.?)N(,9(?:,(?=[XFVSw!s])|(?=,[Rat])))")
_PARTY = re.compile(r"(?<=N)(?:,N-N(?:\.N)*\.?(?:,(?=[XFVSw!s])|(?=,[Rat])|(?=\.$))|\(N-N(?:\.N)*\.?\))")
_TICKER = re.compile(r"(?<=[N.])\(N;N\)")
_INSTRUMENT_CODE = re.compile(r"(?<=[N.])\(N\.N\)")  # "Kellogg Co (K.N)"
_HOWEVER = re.compile(r"[^,]*[Nw](,c,)(?=[XFVS])")  # after an earlier comma, one of its own may close a parenthetical
_APPOSITION = re.compile(r"(?<=[Nw])(,(?:[^,]|(?<=9),(?=9))+)(?:(,)(?=[XFVS])|(?=,[^,XFVS]+S(?:o?D)?\.$)|(?=\.$))")
_NAME = r"(?:the )?[A-Z][\w.]*(?: [A-Z.][\w.]*){0,3}"
_BACKGROUND_CLAUSE_PATTERN = re.compile(
    rf", (?:which (?:was (?:built|founded|established)|opened) in 1\d\d\d"
    rf"|(?:which is )?(?:based|headquartered) in {_NAME}"
    rf"|(?:the )?capital (?:city )?of {_NAME}(?: [Pp]rovince)?|the (?:provincial|state) capital"
    rf"|(?:about |some )?[\d.,]+ (?:miles|kilomet(?:er|re)s|km) (?:\( [\d.,]+ \w+ \) )?"
    rf"(?:(?:north|south)(?:east|west)?|east|west) of (?:the capital )?{_NAME})"
)


def find_mandatory_cuts(tags: str, start: int, get_tokens: TokenGetter) -> Iterator[TokenSpan]:
    """Yield the token spans of weekdays, ages, party labels, tickers and "however" in the sentence tagged `tags`.

    Spans are half-open indices into `tags`, which has one character per token. `start` is the index of the first token
    after the leading connective. `get_tokens` returns the sentence's tokens.
    """
    if tags.count("D") == 1 and (cut := _find_weekday_cut(tags, start, get_tokens())):
        yield cut
    match = _HOWEVER.match(tags, start) if ",c," in tags else None
    if match and get_tokens()[match.start(1) + 1] in ("however", "meanwhile", "moreover"):
        yield match.span(1)
    if tags.count(",9") == 1 and (match := _AGE.search(tags)):
        tokens = get_tokens()
        age = tokens[match.start(1) + 1]
        if len(age) == 2 and age.isdecimal() and int(age) in _ADULT_AGES and _AGE_WORDS.isdisjoint(tokens):
            yield match.span(1)
    for match in _PARTY.finditer(tags) if "N-N" in tags else ():
        if get_tokens()[match.start() + 1] in ("R", "D"):
            yield match.span()
    for match in _TICKER.finditer(tags) if "(N;" in tags else ():
        if get_tokens()[match.start() + 1].upper() in ("NYSE", "NASDAQ", "LSE", "TSX", "ASX"):
            yield match.span()
    for match in _INSTRUMENT_CODE.finditer(tags) if "(N.N)" in tags else ():
        symbol, _, exchange = get_tokens()[match.start() + 1 : match.end() - 1]
        if symbol.isupper() and symbol + exchange != "UN" and exchange in ("N", "O", "OQ", "L", "PA", "DE", "HK"):
            yield match.span()


def _find_weekday_cut(tags: str, first: int, tokens: list[str]) -> TokenSpan | None:
    """Return the token span of the weekday in `tags` if it only dates a statement or a past event, otherwise None.

    `first` is the index in `tags` of the first token after the leading connective, and `tokens` is parallel to `tags`.
    """
    match = _WEEKDAY.search(tags, max(tags.index("D") - 3, 0))
    assert match
    start, end = match.span()
    before, after, has_preposition = tags[first:start], tags[end:], "o" in match[0]
    words = [token.lower() for token in tokens]
    if not after or (before and _DATE_CONTINUATION.match(after)):
        return None
    if before and _is_statement_date(tags, words, start, after, has_preposition):
        return start, end
    if "!" in before or not _CALENDAR_WORDS.isdisjoint(words):
        return None
    if not before:
        verb = re.match(r",[^M9XFVS!,][^XFVS!,]*[VS](?!.*[!F])", after) if has_preposition else None
        is_date = verb and _is_dated_verb(tags, words, end + verb.end() - 1)
        return (start, end + 1) if is_date else None
    is_date = _is_event_date(tags, words, start, after, has_preposition) or (
        after[0] in "VS" and _is_date_after_subject(tags, words, (start, end), has_preposition)
    )
    return (start, end) if is_date else None


def _is_date_after_subject(tags: str, words: list[str], span: TokenSpan, has_preposition: bool) -> bool:
    """Return whether the weekday phrase at `span` dates the verb after it, as in "The Senate on Tuesday passed".

    `span` is half-open and indexes the tag string `tags` and the parallel lowercase tokens `words`. `has_preposition`
    is true for "on Tuesday".
    """
    start, end = span
    before = tags[:start]
    is_agent = before[-1] in "N)" or words[start - 1] in _AGENT_NOUNS
    if words[end] in _REPORTING_VERBS or words[end] in _DECISION_VERBS:
        is_date = (is_agent or (has_preposition and before[-1] == "w")) and not _is_daily_count(tags, words, end)
        return is_date and (has_preposition or words[start - 1] not in _DAY_NAME_PREFIXES)
    if not has_preposition or re.search("[XFVSgRko]", before):
        return False
    if before[-1] == "w" and _is_dated_verb(tags, words, end):
        return True
    return is_agent and not re.search("p[^N]|^[^p]*[wP]p", before) and not _is_daily_count(tags, words, end)


def _is_statement_date(tags: str, words: list[str], start: int, after: str, has_preposition: bool) -> bool:
    """Return whether the weekday phrase at token `start`, followed by the tags `after`, dates a reporting verb.

    `words` holds the lowercase tokens of the sentence tagged `tags`. `has_preposition` is true for "on Monday".
    """
    verb_index = start - 1
    if words[verb_index] not in _REPORTING_VERBS:
        # "told reporters on Monday", "said in a statement Monday"
        match = re.search(r"S[atNwpB']{1,5}$", tags[:start])
        if not match or after[0] not in 'k.,;hi"':
            return False
        verb_index = match.start()
        has_addressee = words[verb_index] == "told" and "p" not in match[0]
        if not (has_addressee or (words[verb_index] == "said" and words[verb_index + 1] in ("in", "at", "here"))):
            return False
    if re.search("X$|![^,]{0,2}$", tags[:verb_index]) or _is_daily_count(tags, words, verb_index):
        return False
    if tags[verb_index - 1 : verb_index] == after[0] == ",":  # "Her decision, announced Friday, ..."
        return False
    if words[verb_index] in ("found", "declared", "showed", "added") and after[0] != "k" and "," not in tags[:start]:
        return False  # these also take an object, or form a passive
    if after == ".":  # in "Asked when, he said Monday." the weekday is the answer
        return has_preposition or not {"asked", "when"} & set(words)
    is_setting = words[-len(after)] in ("in", "at") and after[1:2] in ("a", "t")  # "said Monday in a statement"
    return after[0] in 'khitaHI,;"' or (has_preposition and after[0] in "NwZT9ps") or is_setting


def _is_event_date(tags: str, words: list[str], start: int, after: str, has_preposition: bool) -> bool:
    """Return whether the weekday phrase at index `start` of `tags` dates the last verb before it.

    `words` holds the lowercase tokens, parallel to `tags`, and `after` the tags that follow the phrase.
    `has_preposition` is true for "on Monday".
    """
    verb_index = max(tags.rfind("V", 0, start), tags.rfind("S", 0, start))
    if verb_index < 1 or "F" in tags[:start] or after[0] not in "pAu,.okg&" + "at" * has_preposition:
        return False
    if (after[0] == "g" and not has_preposition) or not _is_dated_verb(tags, words, verb_index):
        return False
    if words[-len(after) :][:3] == ["for", "the", "first"]:
        return False
    if verb_index == start - 1:
        is_object = not has_preposition and words[-len(after)] in ("for", "as")  # "picked Tuesday for the vote"
        if is_object and words[verb_index] not in ("called", "voted", "appealed", "apologized", "resigned"):
            return False
        # In "The talks began on Monday." the weekday is the news, and "a poll released Monday, ..." needs it.
        is_reduced_relative = (
            words[verb_index] in ("released", "issued", "filed", "unveiled") and "X" not in tags[:start]
        )
        return not (after == "." or is_reduced_relative or _CLAUSE_CONTINUATION.match(after))
    return (
        (words[verb_index] in _EVENT_VERBS or words[verb_index] in _COUNT_VERBS)
        and _OBJECT.fullmatch(tags, verb_index + 1, start) is not None
        and tags[start - 1] in ("Nw9B" if has_preposition or tags[start] == "e" else "wB")
        and not {"to", "for", "against", "over", "about"} & set(words[verb_index:start])
        and not {"ban", "law", "bill", "order", "rule", "curfew", "service", "plan"} & set(words[verb_index:start])
    )


def _is_dated_verb(tags: str, words: list[str], index: int) -> bool:
    """Return whether `words[index]` is a listed verb of a single past act, in the sentence tagged `tags`.

    Return False if the verb may give one day's count. `words` holds the lowercase tokens, parallel to `tags`.
    """
    is_listed = any(words[index] in verbs for verbs in (_REPORTING_VERBS, _DECISION_VERBS, _EVENT_VERBS, _COUNT_VERBS))
    return is_listed and not _is_daily_count(tags, words, index)


def _is_daily_count(tags: str, words: list[str], index: int) -> bool:
    """Return whether the verb `words[index]` may give one day's count, in the sentence tagged `tags`."""
    clause_end = f"{tags},g".index(",g", index)  # a trailing ", injuring seven" is not what the verb counts
    return (
        (words[index] in _COUNT_VERBS or words[index] in _TOTAL_VERBS)
        and ("9" in tags[:clause_end] or not _NUMBER_WORDS.isdisjoint(words[:clause_end]))
        and _INCIDENT_NOUNS.isdisjoint(words)
    )


def find_optional_clauses(tags: str, get_tokens: TokenGetter) -> Iterator[TokenSpan]:
    """Yield the token spans of clauses that only give a location or a founding year.

    `tags` is the sentence's tag string, and `get_tokens` returns its tokens. Spans are half-open indices into `tags`.
    """
    if not re.search(r",(?:R[XV]|t?w[wp]|Vp|[ps]?9w)", tags):
        return
    tokens = get_tokens()
    for match in _APPOSITION.finditer(tags):
        if _BACKGROUND_CLAUSE_PATTERN.fullmatch(" ".join(tokens[match.start() : match.end(1)])):
            yield match.span()
