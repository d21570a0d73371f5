"""The sentences that may represent a day, with a score for their content and a penalty for their risks."""

import re
from typing import NamedTuple

import numpy as np

from nutgraf.discourse import lexical_model
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.text.datelines import blank_dateline
from nutgraf.text.disclaimers import find_disclaimed_sentences
from nutgraf.text.trimming import TokenSpan, Trimmer
from nutgraf.timelines.context_penalty import compute_context_penalty
from nutgraf.timelines.date_references import DateReference
from nutgraf.timelines.dating_penalty import DateChecker
from nutgraf.timelines.subject_analysis import LEAD_SENTENCE_COUNT, SubjectAnalysis

_PREFERRED_MAX_WORDS, _MAX_WORDS = 40, 70
# The penalty for each unit of a logit of `lexical_model`.
_LEXICAL_PENALTIES = {
    lexical_model.UNPRINTABLE: 0.04,
    lexical_model.DEPENDENT: 0.04,
    lexical_model.SELF_CONTAINED: -0.08,
    lexical_model.ARTICLE_LEAD: -0.04,
    lexical_model.OPINION: 0.06,
}
_PENALTY_WEIGHT = 2.5  # against the score, in the order of a day's candidates
_MIN_KNOWN_NAME_FRACTION = 0.4  # of the articles, for a surname to need no introduction


class Candidate(NamedTuple):
    sentence: int
    day: int
    reference: DateReference | None  # None if the sentence takes the day of its article's lead
    cuts: tuple[TokenSpan, ...]
    score: float
    penalty: float  # 0.5 for a probable fault of dating or context, and 1 for a certain one


class CandidateFinder:
    """Finds the candidates of a day: the sentences that refer to it, and the leads of the articles about it."""

    def __init__(self, analysis: SubjectAnalysis, has_query: bool, verbatim: bool) -> None:
        """Index the sentences of `analysis` by day. With `has_query` a candidate must be on its subject."""
        self._analysis, self._has_query, self._verbatim = analysis, has_query, verbatim
        self._cluster = cluster = analysis.cluster
        self._checker = DateChecker(analysis, has_query)
        is_known_name = analysis.is_name_term & (
            cluster.term_article_counts >= max(_MIN_KNOWN_NAME_FRACTION * len(cluster.articles), 10)
        )
        self._known_terms = set((analysis.is_subject_term | is_known_name).nonzero()[0].tolist())
        event_dates = [reference[:2] for reference in analysis.references if reference.is_event_date]
        self._reference_sentences, self._reference_days = np.array(event_dates, np.int64).reshape(-1, 2).T
        (self._lead_sentences,) = (~cluster.boilerplate & (cluster.body_position < LEAD_SENTENCE_COUNT)).nonzero()
        self._lead_days = analysis.event_days[cluster.article[self._lead_sentences]]

    def rank_candidates(self, day: int, limit: int) -> list[Candidate]:
        """Return up to `limit` candidates for `day`, the best in score and penalty first."""
        cluster, analysis = self._cluster, self._analysis
        dated_sentences = self._reference_sentences[self._reference_days == day]
        pool = np.union1d(dated_sentences, self._lead_sentences[self._lead_days == day])
        articles, lengths = cluster.article[pool], cluster.lengths[pool]
        names_subject, topicality = analysis.names_subject[pool], analysis.topicality[articles]
        is_dated = np.isin(pool, dated_sentences)
        logits = lexical_model.score_sentences(cluster, pool).clip(-4, 4)
        style_penalties = sum(weight * logits[:, column] for column, weight in _LEXICAL_PENALTIES.items())
        # Later articles recall a day's main event, and not the reactions to it.
        is_recalled = is_dated & (analysis.publication_days[articles] > day + 1)
        weights = analysis.article_weights[articles] * (0.2 + topicality) * (1 + is_dated + 2 * is_recalled)
        scores = (
            self._compute_centrality(pool, weights)
            + (0.5 if self._has_query else 0.25) * names_subject
            + 0.3 * topicality
            + 0.4 / (1 + cluster.body_position[pool])
            + 0.3 * is_dated
            + 0.2 * is_recalled
            - 0.02 * np.maximum(lengths - _PREFERRED_MAX_WORDS, 0)
            - style_penalties
        )
        penalties = np.maximum(style_penalties, 0) + (0.25 if self._has_query else 0.5) * ~analysis.is_on_topic[pool]
        is_eligible = (lengths <= _MAX_WORDS) & cluster.surface.is_balanced[pool]
        is_eligible &= ~cluster.get_cached(find_disclaimed_sentences)[pool]
        if self._has_query:
            is_eligible &= names_subject | (
                (topicality >= 0.75) & (cluster.body_position[pool] < 2 * LEAD_SENTENCE_COUNT)
            )
        top_indices = [i for i in (-scores).argsort(kind="stable").tolist() if is_eligible[i]][: 3 * limit]
        dated = (self._date_candidate(pool.item(i), day, scores.item(i), penalties.item(i)) for i in top_indices)
        best_dated = sorted(filter(None, dated), key=_compute_cost)[:limit]
        return sorted(map(self._complete_candidate, best_dated), key=_compute_cost)

    def _compute_centrality(self, pool: IntArray, weights: FloatArray) -> FloatArray:
        """Return, from 0 to 1, how typical the terms of each sentence of `pool` are of it, under sentence `weights`."""
        terms = self._analysis.content_terms.select_distinct(pool, ~self._cluster.is_stop_term)
        term_weights = self._analysis.term_weights
        frequencies = np.bincount(terms.values, weights.repeat(terms.get_row_sizes()), len(term_weights))
        centrality = terms.sum_weights(frequencies * term_weights) / (terms.get_row_sizes() + 8)
        return centrality / max(centrality.max(initial=0), 1e-9)

    def _date_candidate(self, sentence: int, day: int, score: float, penalty: float) -> Candidate | None:
        """Return `sentence` with `score`, and `penalty` plus its dating risk, or None if it is not set on `day`."""
        checker = self._checker
        reference = next((r for r in checker.get_references(sentence) if r.day == day and r.is_event_date), None)
        if reference is None and checker.has_other_time(sentence, day):
            return None
        penalty += checker.compute_reference_penalty(reference) if reference else checker.compute_lead_penalty(sentence)
        return Candidate(sentence, day, reference, (), score, penalty)

    def _complete_candidate(self, candidate: Candidate) -> Candidate:
        """Return `candidate` with its cuts, and with the penalties of the costlier context and date checks."""
        sentence, penalty = candidate.sentence, candidate.penalty
        trimmer = Trimmer(self._cluster, sentence)
        cuts = () if self._verbatim else self._add_dateline_cut(sentence, trimmer.get_mandatory_cuts())
        # Under the heading of its own day, "yesterday" would be read as the day before.
        for relative in (r for r in self._checker.get_references(sentence) if r.kind == "relative"):
            is_deletable = not self._verbatim and relative is candidate.reference
            if is_deletable and (cut := self._find_relative_cut(relative, cuts)):
                cuts = tuple(sorted((*cuts, cut)))
            elif self._checker.get_delay(sentence, candidate.day):
                penalty += 0.5
        start = cuts[0][1] if cuts and cuts[0][0] == 0 else 0
        penalty += compute_context_penalty(self._cluster, sentence, start, self._known_terms)
        if candidate.reference is None:
            penalty += self._checker.compute_corroboration_penalty(sentence, candidate.day)
        return candidate._replace(cuts=cuts, penalty=penalty)

    def _add_dateline_cut(self, sentence: int, cuts: tuple[TokenSpan, ...]) -> tuple[TokenSpan, ...]:
        """Return `cuts` plus the dateline that starts `sentence`: analysis removes only an article's first."""
        tokens, offsets = self._cluster.tokens, self._cluster.token_offsets
        starts = tokens.starts[offsets[sentence] : offsets[sentence + 1]]
        text = tokens.text[starts[0] : starts[-1]]
        end = int(starts.searchsorted(starts[-1] - len(blank_dateline(text).lstrip())))
        return ((0, end), *(cut for cut in cuts if cut[0] >= end)) if end else cuts

    def _find_relative_cut(self, reference: DateReference, cuts: tuple[TokenSpan, ...]) -> TokenSpan | None:
        """Return the span that deletes the relative day `reference`, or None if that is unsafe or overlaps `cuts`."""
        tags, start, end = self._cluster.get_tags(reference.sentence), reference.start, reference.end
        if self._cluster.language.code != "en" or re.search("[!9]", tags[max(start - 4, 0) : start]):
            return None  # "did not vote yesterday" and "reported 500 cases yesterday" need the day
        if start and tags[start - 1] in "el":  # "late yesterday", "earlier today"
            start -= 1
        end += tags[end : end + 1] == "m"
        previous_tag, next_tag = tags[start - 1] if start else "", tags[end : end + 1]
        if previous_tag in ("", ",") and next_tag == ",":
            end += 1
        elif previous_tag and (previous_tag in "pAou&,(_" or previous_tag + next_tag == "X."):
            return None
        return None if any(start < cut_end and cut_start < end for cut_start, cut_end in cuts) else (start, end)


def _compute_cost(candidate: Candidate) -> float:
    """Return the sort key of `candidate`, which is lowest for the best."""
    return _PENALTY_WEIGHT * candidate.penalty - candidate.score
