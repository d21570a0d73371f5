"""The main clause of an English sentence: its tense, and whether a date modifies it. Patterns are over tags."""

import re
from typing import Literal, NamedTuple

from nutgraf.text.cluster import Cluster
from nutgraf.timelines.date_references import DateReference

type Tense = Literal["past", "perfect", "other"]

_MASK = "x"
# Spans whose verbs are not the main verb: an opening clause, ", who ...,", ", accused of ...,", a parenthesis,
# a quotation, and a participle before or after its noun.
_NON_MAIN_SPAN = re.compile(
    r'^b?(?:p[^,]*)?[uA][^,]*,|,(?:p?R|V(?=p)|[at][^,XVS]*R)[^,]*,(?=[^.]*[XVS])|_[^_]+_(?=.*[XVS])|\([^)]*\)|"[^"]*"'
    r"|(?<=[tapH-])V|^V(?=[wN-])|V(?=[pwso][wNtpoDM9.-]*X[gV!])"
)
_SUBJECT_RELATIVE_CLAUSE = re.compile(r"^[^XFVS]*[Rk][^XFVS]*(?:[XF]+[VS]?|[VS])")  # "A man who fled" up to its verb
_CLOSING_ATTRIBUTION = re.compile(r",[^,XVSRkuA]*S[^,XVSRkuA]*$")
_VERB_GROUP = re.compile(r"[XF][XFsc!el]*(?:w?[VSg])?|[VS]")
_SINGLE_CLAUSE = re.compile(r"[^XVSRkuAb;]*(u)[^XVSRkuAb;]*X?V[^XVSRkuAb;]*")
_CLAUSE_BOUNDARY = re.compile(r"[RkuAb;]")
_PRESENT_VERB_CANDIDATE = re.compile(r"(?<=[Nx])w(?=[pHtaskow])")
# Past forms that the tags miss. The others of an irregular verb are participles, and so follow an auxiliary.
_UNTAGGED_PAST_VERB = re.compile(
    r"\b(?:appeared(?= (?:before|in|at|on)\b)"
    r"|(?:(?<=was )|(?<=were )|(?<=has )|(?<=have )|(?<=been ))"
    r"(?:given|taken|chosen|stolen|driven|broken|beaten|fallen|risen|spoken|written|sworn|begun|hurt|cut|set|put"
    r"|\w*(?:thrown|drawn|blown|flown)))\b"
)
# The text before a verb that is not the main one: "may be delayed", "seeks to learn why two men died".
_EMBEDDED_VERB_PREFIX = re.compile(r" (?:(?:be|appears?|seems?|remains?) |(?:why|how|what|whether) [^,]*)\Z")
_PAST_SPEECH_SUFFIXES = ("ed", "said", "told", "wrote", "thought", "found")


class MainClause(NamedTuple):
    tags: str  # of the sentence, with _MASK for each token of a clause that precedes or interrupts the main one
    verb_start: int  # token indices of the first verb group; both are the sentence's length if it has none
    verb_end: int
    tense: Tense  # "perfect" is the present perfect; "other" includes states, plans and the past perfect


def parse_main_clause(cluster: Cluster, sentence: int) -> MainClause:
    """Return the main clause of `sentence` in `cluster`."""
    first_token, tags = cluster.token_offsets[sentence], cluster.get_tags(sentence)
    starts = cluster.tokens.starts[first_token : first_token + len(tags)]
    for verb in _UNTAGGED_PAST_VERB.finditer(cluster.tokens.text, starts.item(0), starts.item(-1)):
        index = starts.searchsorted(verb.start())
        tags = f"{tags[:index]}V{tags[index + 1 :]}"
    tags = _NON_MAIN_SPAN.sub(lambda span: _MASK * len(span[0]), tags)
    relative_clause = _SUBJECT_RELATIVE_CLAUSE.match(tags)
    if not (verbs := _VERB_GROUP.search(tags, relative_clause.end() if relative_clause else 0)):
        return MainClause(tags, len(tags), len(tags), "other")
    first_verb = cluster.get_surface_form(first_token + verbs.start()).lower()
    tense: Tense = "other"
    if _EMBEDDED_VERB_PREFIX.search(cluster.tokens.text, starts.item(0), starts.item(verbs.start())):
        return MainClause(tags, *verbs.span(), tense)
    if verbs[0] == "V" or (verbs[0] == "S" and first_verb.endswith(_PAST_SPEECH_SUFFIXES)):
        # Tags miss the present tense, so in "Reis arrives at a dam damaged by floods" the first verb is a participle.
        has_present_verb = tags[verbs.end() : verbs.end() + 1] in ("p", "o") and any(
            cluster.get_surface_form(first_token + match.start()).endswith("s")
            for match in _PRESENT_VERB_CANDIDATE.finditer(tags, 0, verbs.start())
        )
        tense = "other" if has_present_verb else "past"
    elif verbs[0][-1] in "VS":
        tense = "past" if first_verb in ("was", "were") else "perfect" if first_verb in ("has", "have") else "other"
    return MainClause(tags, *verbs.span(), tense)


def is_attribution_date(clause: MainClause, reference: DateReference) -> bool:
    """Return whether `reference` dates an attribution after `clause`, as in "..., police said on Friday"."""
    return _CLOSING_ATTRIBUTION.search(clause.tags, clause.verb_end, reference.start) is not None


def is_when_clause_date(cluster: Cluster, clause: MainClause, reference: DateReference) -> bool:
    """Return whether `reference` is in a "when" clause of `clause`, as in "Two died when a dam burst on Friday"."""
    match = _SINGLE_CLAUSE.fullmatch(clause.tags, clause.verb_end, max(reference.start, clause.verb_end))
    first_token = cluster.token_offsets[reference.sentence]
    return match is not None and cluster.get_surface_form(first_token + match.start(1)) == "when"


def count_intervening_clauses(clause: MainClause, reference: DateReference) -> int:
    """Return the number of clauses that open between the verb of `clause` and `reference`; 0 if it modifies the verb.

    Return 2 if `reference` is in a clause that interrupts `clause`, or modifies a noun of its subject.
    """
    tags = clause.tags
    if tags[reference.start] == _MASK:
        return 2
    if reference.start < clause.verb_start:
        is_fronted = re.fullmatch("[bc,]*[el]*o?", tags[: reference.start])
        return 0 if is_fronted or re.fullmatch("[m,sc]*", tags[reference.end : clause.verb_start]) else 2
    between = re.sub("&[VS]", "", tags[clause.verb_end : reference.start])  # "lost power and struck" is one clause
    return max(len(_VERB_GROUP.findall(between)), len(_CLAUSE_BOUNDARY.findall(between))) + (",g" in between)
