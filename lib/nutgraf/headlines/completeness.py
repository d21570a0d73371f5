"""The constraints on where a compressed sentence may end, whatever the ending model's score."""

import re

from nutgraf.headlines.tokens import VERB, Tokens
from nutgraf.text.tags import parse_word_set

_CLAUSE_OPENER = re.compile(r"[kRu]|S(?=[thiNw9as\"])|A(?=[^,]{1,5}[XFVS])")
_UNFINISHED_CLAUSE = re.compile(
    r"""^(?: (?P<subordinate>(?:[gSpo!]|[^XFVS,]{0,2}[uA]|sk)[^,]*$ | [po][^XFVS,]*,[uA][^,]*$)
      | (?P<relative>[^XFVS]*[Rk][^XFVS]*+[XFVS!sc]++(?!.*(?:[XF]|[VS](?![po]))))  # only a subject and its clause
      | (?P<subject>[^,XFVS]*,[Vgp][^,]*$ | [^XFVS]*(?:S$|,Sp[^XFVS]*$)))
    | (?P<nested>k[uA,][^,]*$ | [Sk][thiN][^XFVS,]*,R[^,]*$ | &,[^,]*$)  # "argued that while they ..."
    | (?P<object>[F!kR]w$ | [wN]t[wN]$)  # "would try", "that restricts", "a plan the mayor"
    | (?P<apposition>,(?![gp]|N[N.]{0,2}$)[^,XFVS]*$)
    """,
    re.VERBOSE,
)
_SUBJECT_MODIFIERS = parse_word_set("at about around over only suspected")  # they open no clause in "At least 12"
_MAIN_CLAUSE = re.compile(r",\"?&?[athNw][^,XFVSkR&uA]{0,14}X?S")  # "..., a prosecutor told the jury"
_VERB_AHEAD = re.compile("(?:,[^,]*,)?[^,kRuA&]*[XFVS]")
_MAIN_VERB_AHEAD = re.compile(r"[^,kRuAb&]*(?:[kR][XFVw]++[^,kRuA&S]*)?[wN.](?:[XF]|!w[w.])|,[^,]*,(?:[XFVS]|w[p.,])")
_SPEECH_WITHOUT_CLAUSE = re.compile("S[^XFVS!]+$")
_OPEN_SINGLE_QUOTE = re.compile("[^wN.]'[wN][^']*$")
_CLOSING_SOURCE = re.compile(r",[^,XF]*S[^,]{0,4}\.$")
_SPEECH_CLAUSE = re.compile(",[gS]k")
_SOURCE_VERBS = parse_word_set("according reported quoted cited claimed alleged described estimated said")
_TIME_SPANS = parse_word_set("minutes hours day days week weeks month months year years shortly just")
_CLAUSE_VERBS = parse_word_set("said says say saying told tells argued suggested insisted testified noted believes")
_CONCESSIVES = parse_word_set("despite although though")
_NEGATIONS = parse_word_set("not no never t none nothing")
_REVERSALS = _NEGATIONS | {"later", "without"}  # soon after "but"
_SUPERLATIVES = parse_word_set("first last only most more biggest largest worst latest")  # their noun needs its clause


def find_defect(tokens: Tokens, end: int) -> str:
    """Return the name of a sign that `tokens` before the boundary at index `end` are not a whole clause, or ""."""
    tags, words, remainder = tokens.tags[:end], tokens.words, tokens.tags[end:]
    if match := _UNFINISHED_CLAUSE.search("w" + tags[1:] if words[0] in _SUBJECT_MODIFIERS else tags):
        return str(match.lastgroup)
    if "k!" in tags and words[tags.index("k!") + 1] == "if" and "," not in tags[tags.index("k!") :]:
        return "nested"
    if _MAIN_VERB_AHEAD.match(remainder):
        return "main verb ahead"
    if remainder[0] == "," and words[end + 1] in ("to", "of"):  # "accused Reis, the mayor |, of"
        return "complement"
    if remainder[0] in "AR" and words[end - 1] in _TIME_SPANS:  # "two days | after"
        return "time span"
    if (match := _SPEECH_WITHOUT_CLAUSE.search(tags)) and words[match.start()] in _CLAUSE_VERBS:
        return "no statement"
    # A verb must follow the last conjunction or verb of speech.
    openers = [match for match in _CLAUSE_OPENER.finditer(tokens.tags, 0, end + 6) if match.end() <= end]
    if openers and not VERB.search(tags, openers[-1].end()):
        opener = "as" if words[openers[-1].start()] == "as" else openers[-1][0]
        return f"open {opener} {'before a verb' if _VERB_AHEAD.match(remainder) else 'phrase'}"
    return ""


def is_faithful(tokens: Tokens, end: int) -> bool:
    """Return whether `tokens` from index `end` on neither limit, reverse nor attribute those before."""
    tags, remainder, words = tokens.tags[:end], tokens.tags[end:], tokens.words
    if (
        tags.count('"') % 2
        or tags.count("_") % 2
        or tags.count("(") != tags.count(")")
        or _OPEN_SINGLE_QUOTE.search(tags)
    ):
        return False
    if remainder[0] in "VgkR" and not _SUPERLATIVES.isdisjoint(words[max(end - 5, 0) : end]):
        return False
    if "from" in words[max(end - 3, 0) : end] and "to" in words[end:]:  # half of a range
        return False
    is_contradicted = "b" in remainder and not _REVERSALS.isdisjoint(words[end + remainder.index("b") :][:6])
    if is_contradicted or not {"only", "until"}.isdisjoint(words[end : end + 4]):
        return False
    if words[end] in ("among", "between") or (remainder[0] == "!" and words[end] not in _CONCESSIVES):
        return False
    if _CLOSING_SOURCE.search(remainder) and "S" not in tags:
        return False
    if ("Sp" in remainder and not _SOURCE_VERBS.isdisjoint(words[end:])) or _MAIN_CLAUSE.search(remainder):
        return False
    has_negation = not _NEGATIONS.isdisjoint(words[:end])  # "did not resign because of" needs its scope
    if ("threatened" in words[:end] or _SPEECH_CLAUSE.match(remainder)) and "if" in words[end:]:
        return not has_negation  # a threat is conditional already, and ", stating that ... if" is another clause
    return not (tokens.has_qualifier(end, len(words)) or (has_negation and remainder[0] not in ",_;"))
