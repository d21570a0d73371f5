"""Resolution of "on Friday", "May 3" and "yesterday" to days. A day is a proleptic Gregorian ordinal."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

import numpy as np

from nutgraf.numeric.arrays import IntArray
from nutgraf.text.cluster import Cluster
from nutgraf.text.sentences import OUTSIDE
from nutgraf.timelines.date_rules import DateRules, get_date_rules

NO_DAY = 0
type ExpressionKind = Literal["full", "month-day", "weekday", "relative"]

_CONTEXT_CHARACTERS = 24
_MAX_SENTENCE_WORDS = 120
MAX_CERTAIN_DISTANCE = 30  # days from publication within which a date without a year can mean only one day
_PAST_AUXILIARY = re.compile(r"\b(?:was|were|had|has|have|did)\b")
_LAST_CLAUSE = re.compile(r".*(?:S(?!p)|[AR](?=.*[VX]))")  # greedy: it ends where the clause of an expression starts
_DIGIT = re.compile(r"\d")
_FIRST_VERB = re.compile("[VS]")
_SUBORDINATE_CLAUSE = re.compile(r"[RA][^,_]*$|.u[^,_]*[VX][^,_]*$|,R[^XVS]*[XVS]+[^XVS]*$")


class DateReference(NamedTuple):
    """One expression that names a day. `start` and `end` are token indices within its sentence."""

    sentence: int
    day: int  # NO_DAY if it cannot be resolved
    kind: ExpressionKind
    start: int
    end: int
    is_event_date: bool  # it says when something happened: not a plan, a bound or a noun modifier
    is_subordinate: bool  # it is in a relative or temporal clause, so the main clause may have another date


def get_publication_days(cluster: Cluster) -> IntArray:
    """Return the day of each article of `cluster`, or NO_DAY for an undated one."""
    return np.array([date.fromisoformat(a.date).toordinal() if a.date else NO_DAY for a in cluster.articles], np.int64)


def find_date_references(cluster: Cluster) -> list[DateReference]:
    """Return the date references in the body text of `cluster`, in reading order."""
    rules = get_date_rules(cluster.language.code)
    publication_days = cluster.get_cached(get_publication_days)[cluster.article].tolist()
    references = [
        reference
        for sentence in _find_cued_sentences(cluster, rules).tolist()
        for reference in _resolve_sentence(cluster, sentence, publication_days[sentence], rules)
    ]
    return _correct_years(references, publication_days)


def _find_cued_sentences(cluster: Cluster, rules: DateRules) -> IntArray:
    """Return the indices of the body sentences of `cluster` that have a token of some expression of `rules`."""
    is_eligible = ~cluster.boilerplate & (cluster.lengths <= _MAX_SENTENCE_WORDS)
    if rules.word_boundary:
        cues = {*rules.months, *rules.weekdays, *(re.split(r"\W", phrase)[-1] for phrase in rules.relative_days)}
        words = cluster.tokens.get_surface_forms(np.arange(len(cluster.tokens.type_hashes)))
        is_cue = np.array([word.lower() in cues or (len(word) == 4 and word.isdecimal()) for word in words], np.bool_)
        offsets = cluster.sentences.offsets
        is_eligible &= np.diff(is_cue[cluster.tokens.type_ids].nonzero()[0].searchsorted(offsets)) > 0
    return is_eligible.nonzero()[0]


def _resolve_sentence(
    cluster: Cluster, sentence: int, publication_day: int, rules: DateRules
) -> Iterator[DateReference]:
    """Yield the references of `sentence` in `cluster`, whose article was published on `publication_day`."""
    tokens = slice(*cluster.token_offsets[sentence : sentence + 2])
    starts, patterns = cluster.tokens.starts[tokens], rules.patterns
    text = cluster.tokens.text[starts.item(0) : cluster.tokens.ends.item(tokens.stop - 1)]
    if not (expressions := _match_expressions(text, rules)):
        return
    starts, tags = starts - starts[0], cluster.get_tags(sentence)
    for first_character, match in expressions:
        start, end = starts.searchsorted((first_character, match.end())).tolist()
        prefix, suffix = text[max(first_character - _CONTEXT_CHARACTERS, 0) : first_character], text[match.end() :]
        kind = _classify_expression(match)
        is_previous = bool(patterns["previous_prefix"].search(prefix) or patterns["previous_suffix"].match(suffix))
        is_future = not is_previous and _is_future(text, tags, starts, start, end, rules)
        has_past_tense = not rules.has_tense_tags or bool(_FIRST_VERB.search(tags) or _PAST_AUXILIARY.search(text))
        direction = 1 if is_future else -1 if has_past_tense or is_previous else 0
        day = _resolve_expression(match, kind, publication_day, direction, is_previous, rules)
        # A quotation's "yesterday" is relative to the day on which it was spoken.
        is_quoted = kind == "relative" and cluster.sentences.quote_states[tokens][start:end].max(initial=0) != OUTSIDE
        is_unresolvable = patterns["unresolvable_suffix"].match(suffix) or (
            patterns["unresolvable_prefix"].search(prefix) and (kind != "month-day" or not rules.word_boundary)
        )
        if (kind != "full" and (is_quoted or is_unresolvable)) or not NO_DAY < day <= date.max.toordinal():
            day = NO_DAY
        is_planned = (is_future and day >= publication_day) or day > publication_day != NO_DAY
        is_modifier = patterns["non_event_prefix"].search(prefix) or patterns["non_event_suffix"].match(suffix)
        is_event_date = day != NO_DAY and not (is_planned or is_modifier)
        is_subordinate = _SUBORDINATE_CLAUSE.search(tags, 0, start) is not None
        yield DateReference(sentence, day, kind, start, end, is_event_date, is_subordinate)


def _match_expressions(text: str, rules: DateRules) -> list[tuple[int, re.Match[str]]]:
    """Return (start offset, match) for each expression of `rules` in `text`. "Monday, May 3" is one expression."""
    calendar_patterns = rules.calendar_patterns if _DIGIT.search(text) else ()
    calendar_matches = [match for pattern in calendar_patterns for match in pattern.finditer(text)]
    expressions: list[tuple[int, re.Match[str]]] = []
    for match in sorted([*calendar_matches, *rules.word_pattern.finditer(text)], key=re.Match.start):
        if expressions and not text[expressions[-1][1].end() : match.start()].strip(" ,(（"):
            start, previous = expressions[-1]
            if previous.re is rules.word_pattern and match.re is not rules.word_pattern:
                expressions[-1] = start, match
                continue
            if match.start() < previous.end() or match.lastgroup == "weekday":
                continue
        expressions.append((match.start(), match))
    return expressions


def _classify_expression(match: re.Match[str]) -> ExpressionKind:
    """Return the kind of the expression `match`."""
    if "month" in match.re.groupindex:
        return "full" if match["year"] else "month-day"
    return "full" if match["iso"] else "weekday" if match["weekday"] else "relative"


def _is_future(text: str, tags: str, starts: IntArray, start: int, end: int, rules: DateRules) -> bool:
    """Return whether the clause of the tokens from `start` to `end` has a future marker of `rules`.

    `text` is a sentence, `tags` its tags, and `starts` the offset of each of its tokens.
    """
    previous_clauses = _LAST_CLAUSE.match(tags, 0, start)
    clause_start = previous_clauses.end() - 1 if previous_clauses else 0
    clause_end = end + 1
    if not re.search("[VSXF]", tags[clause_start:start]):  # the verb follows: "On Monday the court will rule"
        verb = _FIRST_VERB.search(tags, end)
        clause_end = verb.start() + 1 if verb else len(tags)
    elif rules.has_tense_tags:
        clause_end = end
    end_offset = starts.item(clause_end) if clause_end < len(tags) else len(text)
    return rules.patterns["future_marker"].search(text, starts.item(clause_start), end_offset) is not None


def _resolve_expression(
    match: re.Match[str],
    kind: ExpressionKind,
    publication_day: int,
    direction: int,
    is_previous: bool,
    rules: DateRules,
) -> int:
    """Return the day that `match`, of `kind`, names in an article of `publication_day`, or NO_DAY.

    `direction` is -1 for the past, 1 for the future and 0 for an unknown tense. `is_previous` is "last Friday".
    """
    with suppress(ValueError, KeyError):  # February 30, or a letter that only Unicode case folding matches
        if kind == "full":
            if "iso" in match.re.groupindex:
                return date.fromisoformat(match["iso"]).toordinal()
            return date(int(match["year"]), rules.months[match["month"].lower()], int(match["day"])).toordinal()
        if publication_day == NO_DAY:
            return NO_DAY
        if kind == "relative":
            return publication_day + rules.relative_days[" ".join(match[0].lower().split())]
        if kind == "weekday":
            days_ago = (date.fromordinal(publication_day).weekday() - rules.weekdays[match[0].lower()]) % 7
            if direction > 0:
                return publication_day + -days_ago % 7
            if is_previous:
                return publication_day - (days_ago or 7)
            # Tomorrow's weekday in the past tense is as often an article that was updated after its date.
            return publication_day - days_ago if days_ago <= (5 if direction else 0) else NO_DAY
        if match["month"] is None:  # a day of the month alone
            days = range(publication_day - (20, 15, 0)[direction + 1], publication_day + 31)
            return next((day for day in days if date.fromordinal(day).day == int(match["day"])), NO_DAY)
        year = date.fromordinal(publication_day).year
        if re.match(r",? (?:of )?last year", match.string[match.end() :]):
            return date(year - 1, rules.months[match["month"].lower()], int(match["day"])).toordinal()
        return _choose_year(rules.months[match["month"].lower()], int(match["day"]), publication_day, direction)
    return NO_DAY


def _choose_year(month: int, day_of_month: int, publication_day: int, direction: int) -> int:
    """Return the day with `month` and `day_of_month` nearest to `publication_day`, favouring `direction`."""
    year, distances = date.fromordinal(publication_day).year, []
    for candidate_year in (year - 1, year, year + 1):
        with suppress(ValueError):
            distances.append(date(candidate_year, month, day_of_month).toordinal() - publication_day)
    if not distances:
        return NO_DAY
    return publication_day + min(distances, key=lambda days: abs(days) * (5 if days * direction < 0 else 1))


def _correct_years(references: list[DateReference], publication_days: list[int]) -> list[DateReference]:
    """Return `references` with each distant date that lacks a year moved to the year that the others attest.

    "The Sept. 11 attacks" keeps its year for decades. `publication_days` is indexed by sentence.
    """

    def is_uncertain(reference: DateReference) -> bool:
        return reference.kind == "month-day" and (
            publication_days[reference.sentence] - reference.day > MAX_CERTAIN_DISTANCE
        )

    calendar_references = (r for r in references if r.kind in ("full", "month-day") and r.day != NO_DAY)
    counts = Counter(reference.day for reference in calendar_references if not is_uncertain(reference))
    days_by_month_day: dict[tuple[int, int], list[int]] = {}
    for day in sorted(counts):
        days_by_month_day.setdefault(date.fromordinal(day).timetuple()[1:3], []).append(day)
    corrected = []
    for reference in references:
        if reference.day != NO_DAY and is_uncertain(reference):
            same_dates = days_by_month_day.get(date.fromordinal(reference.day).timetuple()[1:3], ())
            day = max((day for day in same_dates if day <= reference.day), key=counts.__getitem__, default=NO_DAY)
            if counts[day] > 2 * counts[reference.day] + 1:
                reference = reference._replace(day=day)
        corrected.append(reference)
    return corrected
