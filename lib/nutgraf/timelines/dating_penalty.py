"""The risk that the event which a sentence reports is not of a given day."""

import re
from collections import Counter, defaultdict

import numpy as np

from nutgraf.timelines.clauses import (
    count_intervening_clauses,
    is_attribution_date,
    is_when_clause_date,
    parse_main_clause,
)
from nutgraf.timelines.date_references import MAX_CERTAIN_DISTANCE, NO_DAY, DateReference
from nutgraf.timelines.date_rules import get_date_rules
from nutgraf.timelines.subject_analysis import (
    LEAD_SENTENCE_COUNT,
    MAX_REPORTING_DELAY,
    SubjectAnalysis,
    compute_overlaps,
)

_MAX_NEWS_DAYS = 6  # between an article and an event or plan that it reports as news
_MIN_SAME_DAY_OVERLAP, _MIN_OTHER_DAY_OVERLAP = 0.3, 0.4  # for a sentence to confirm, or contradict, an undated one
_MIN_CORROBORATING_ARTICLES = 10  # among fewer, the lack of a second report says nothing
_MAX_MODIFIER_DISTANCE = 15  # tokens from a verb to its date
_FEATURE_OPENING = re.compile(r"u|[^XVS,]{0,5}A")  # "As officials weigh", "In the days since": background, not news
_NOUN_ATTACHMENT = re.compile(r"[pg][taH][wN9V-]*[wg](?:pt?[N,]+)?o?$")  # before the day of "over the attack on Monday"


class DateChecker:
    """Checks sentences against the date references of one analysis. Penalties are on the scale of `Candidate`."""

    def __init__(self, analysis: SubjectAnalysis, has_query: bool) -> None:
        """Index the references of `analysis`. With `has_query`, an old event must name its subject."""
        self._analysis, self._has_query = analysis, has_query
        self._cluster = cluster = analysis.cluster
        self._rules = get_date_rules(cluster.language.code)
        self._attested_days: Counter[int] = Counter()  # the references to each day whose year is certain
        self._references: defaultdict[int, list[DateReference]] = defaultdict(list)  # by sentence
        for reference in analysis.references:
            self._references[reference.sentence].append(reference)
            self._attested_days[reference.day] += not self._has_uncertain_year(reference)
        # Each sentence that implies a day, by any reference or as an article's first sentence.
        (first_sentences,) = (~cluster.boilerplate & (cluster.body_position == 0)).nonzero()
        references = np.array([reference[:2] for reference in analysis.references], np.int64).reshape(-1, 2).T
        leads = np.stack((first_sentences, analysis.event_days[cluster.article[first_sentences]]))
        self._evidence_sentences, self._evidence_days = np.hstack((references, leads))

    def get_references(self, sentence: int) -> list[DateReference]:
        """Return the date references of `sentence`, in reading order."""
        return self._references.get(sentence, [])

    def get_delay(self, sentence: int, day: int) -> int:
        """Return the number of days from `day` to the publication of `sentence`."""
        return self._analysis.publication_days.item(self._cluster.article.item(sentence)) - day

    def _has_uncertain_year(self, reference: DateReference) -> bool:
        """Return whether `reference` has no year and is too long before its publication to imply one."""
        delay = self.get_delay(reference.sentence, reference.day)
        return reference.kind == "month-day" and delay > 2 * MAX_CERTAIN_DISTANCE

    def compute_corroboration_penalty(self, sentence: int, day: int) -> float:
        """Return the risk that the undated `sentence` is not about `day`, by the days of similar sentences."""
        sentences, days = self._evidence_sentences, self._evidence_days
        is_near = (days >= day - _MAX_NEWS_DAYS) & (days <= day + 1) & (sentences != sentence)
        overlaps = compute_overlaps(self._analysis, sentence, sentences[is_near])
        same_day_overlap = overlaps[days[is_near] == day].max(initial=0)
        if overlaps.max(initial=0) >= max(_MIN_OTHER_DAY_OVERLAP, 1.2 * same_day_overlap):
            return 0.6
        if same_day_overlap >= _MIN_SAME_DAY_OVERLAP:
            return 0
        has_dated_lead = self._analysis.has_dated_lead[self._cluster.article[sentence]]
        return 0.1 if has_dated_lead or len(self._cluster.articles) < _MIN_CORROBORATING_ARTICLES else 0.25

    def compute_reference_penalty(self, reference: DateReference) -> float:
        """Return the risk that `reference` does not date an event in the main clause of its sentence."""
        sentence, cluster = reference.sentence, self._cluster
        delay = self.get_delay(sentence, reference.day)
        other_references = [other for other in self._references[sentence] if other.day != reference.day]
        vague_time = self._rules.patterns["vague_time"].search(cluster.get_text(sentence))
        is_background = self._has_query and delay > _MAX_NEWS_DAYS and not self._analysis.names_subject[sentence]
        penalty = (
            (self._has_uncertain_year(reference) and self._attested_days[reference.day] < 2)
            + 0.3 * is_background
            + 0.6 * any(other.is_event_date for other in other_references)
            + 0.2 * bool(other_references)
            + 0.1 * (vague_time is not None and reference.kind != "full")
            + 0.6 * (vague_time is not None and vague_time.start() == 0 < reference.start)  # "Last week, ..."
            # An article that is online the evening before its print edition has that edition's "yesterday".
            + 0.1 * (reference.kind == "relative")
        )
        position = cluster.body_position.item(sentence)
        # Far from the lead, "today" often means "nowadays".
        penalty += 0.3 * (reference.kind == "relative" and delay == 0 and position >= 2 * LEAD_SENTENCE_COUNT)
        # A lead reports the last few days, so an older weekday suggests a wrong publication date.
        penalty += 0.4 * (reference.kind == "weekday" and position == 0 and delay > MAX_REPORTING_DELAY)
        if not self._rules.has_tense_tags:
            return penalty + 0.6 * reference.is_subordinate
        clause = parse_main_clause(cluster, sentence)
        is_distant = reference.start - clause.verb_end > _MAX_MODIFIER_DISTANCE
        if clause.tense == "past" and not is_distant and is_when_clause_date(cluster, clause, reference):
            return penalty + 0.1
        distance = count_intervening_clauses(clause, reference)
        penalty += 0.6 * (reference.is_subordinate and distance > 0)
        if is_attribution_date(clause, reference):
            return penalty + 0.1 * (clause.tense == "other")
        # A day in another clause is probably the main event's too if it is the day of publication.
        distance += bool(_NOUN_ATTACHMENT.search(clause.tags, clause.verb_end, reference.start))
        return (
            penalty
            + {"past": 0, "perfect": 1 if delay else 0.4 if position else 0.15, "other": 1}[clause.tense]
            + (0.15, 0.3, 0.8)[min(max(delay, 0), 2)] * distance
            + 0.3 * (is_distant and delay > _MAX_NEWS_DAYS)
        )

    def compute_lead_penalty(self, sentence: int) -> float:
        """Return the risk that `sentence`, which dates no event, is not about the day of its article's lead."""
        cluster = self._cluster
        tense = parse_main_clause(cluster, sentence).tense if self._rules.has_tense_tags else "past"
        is_feature = self._rules.has_tense_tags and _FEATURE_OPENING.match(cluster.get_tags(sentence))
        return (
            0.2
            + 0.2 * cluster.body_position.item(sentence)
            + 0.7 * (tense == "other")
            + 0.4 * bool(is_feature)
            + 0.2 * (sentence in self._references)
        )

    def has_other_time(self, sentence: int, day: int) -> bool:
        """Return whether `sentence`, or one before it in its article, is set at a time other than `day`."""
        cluster = self._cluster
        # A lead may announce what comes next: "Nurses will return on Friday after a deal".
        last_day = day + _MAX_NEWS_DAYS * (cluster.body_position.item(sentence) == 0)
        references = self._references.get(sentence, ())
        if any(not day <= r.day <= last_day for r in references) or "M" in cluster.get_tags(sentence):
            return True
        for index in range(sentence, cluster.article_offsets.item(cluster.article.item(sentence)) - 1, -1):
            if days := {r.day for r in self._references.get(index, ()) if r.is_event_date or r.day == NO_DAY}:
                return day not in days
            if not cluster.boilerplate[index] and self._rules.patterns["vague_time"].search(cluster.get_text(index)):
                return True
        return False
