"""Checks that depend on the other sentences of a summary: redundancy, unresolved references and order."""

from itertools import combinations

import numpy as np

from nutgraf.discourse import mentions
from nutgraf.discourse.ordering import order_sentences
from nutgraf.embeddings import encoders, paraphrases
from nutgraf.methods.learned.objective import CoverageParameters
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.numeric.arrays import FloatArray, IntArray, factorize_keys
from nutgraf.solvers import CoverageProblem

_MIN_REDUNDANT_OVERLAP = 0.6  # a sentence is redundant if this fraction of its content terms is in one other
_SAME_DAY_LEAD_OFFSET = 0.2  # fraction of the threshold added to the cosine of two articles' leads of one day
_DISTINCT_CONTENT_OFFSET = 0.2  # fraction subtracted for two sentences of different days, or of one article
_MIN_NOVELTY = 0.45  # the fraction of a sentence's content terms that must be absent from earlier sentences
_MIN_LEAD_SCORE_RATIO = 0.75


class CoherenceChecker:
    """Groups paraphrases, orders a solution and finds its coherence violations.

    A `selected` parameter is a list of candidate indices in summary order, and `content_terms` is parallel to it.
    """

    def __init__(
        self,
        prepared: PreparedCluster,
        candidate_scores: FloatArray,
        vector_file: str | None,
        parameters: CoverageParameters,
    ) -> None:
        """Compute the sentence similarities of `prepared` with `vector_file`, or the default encoder if it is None.

        `candidate_scores` is indexed by candidate. A `parameters.threshold` of None disables paraphrase groups and
        redundancy checks, and references are checked only if `parameters.readable`.
        """
        threshold, self._checks_references = parameters.threshold, parameters.readable
        self._cluster, sentence_features, self._candidates, _ = prepared
        self._scores_per_word = candidate_scores / (self._candidates.lengths + 5)
        self._sentence_rows, self._first_indices = factorize_keys(self._candidates.sentences.astype(np.uint64))
        self._sentences = self._candidates.sentences[self._first_indices]
        self._days = sentence_features.days
        self._threshold = None
        if threshold is not None:
            encoder = self._cluster.get_cached(encoders.select_encoder, vector_file)
            self._threshold = encoder.convert_threshold(threshold)
            self._similarities = encoders.compute_similarities(self._cluster, self._sentences, encoder)
            self._similarities += self._threshold * self._compute_similarity_offsets(sentence_features.position)

    def _compute_similarity_offsets(self, position: IntArray) -> FloatArray:
        """Return a matrix of similarity offsets, as fractions of the threshold, for pairs of candidate sentences.

        `position` is indexed by sentence of the cluster. All sentences of a story share its names, so embeddings alone
        misclassify a later development as a paraphrase; the offsets correct for date, article and position.
        """
        articles = self._cluster.article[self._sentences]
        days = self._days[articles]
        is_same_day = (days == days[:, None]) | (days * days[:, None] == 0)  # an undated article may be of any day
        is_parallel_report = is_same_day & (articles != articles[:, None])
        is_lead = position[self._sentences] == 0
        return np.where(
            is_parallel_report, _SAME_DAY_LEAD_OFFSET * (is_lead & is_lead[:, None]), -_DISTINCT_CONTENT_OFFSET
        )

    def compute_groups(self) -> IntArray:
        """Return each candidate's paraphrase group id. The variants of a sentence always share a group.

        Sentences are grouped in descending order of score per word.
        """
        if self._threshold is None:
            return self._sentence_rows
        order = (-self._scores_per_word[self._first_indices]).argsort(kind="stable")
        return paraphrases.group_paraphrases(self._similarities, order, self._threshold)[self._sentence_rows]

    def order_candidates(self, selected: list[int]) -> list[int]:
        """Return the candidate indices `selected` in summary order.

        The earliest of the top-scoring lead candidates comes first, and `order_sentences` orders the rest.
        """
        candidates = self._candidates
        candidate_by_sentence = {candidates.sentences.item(candidate): candidate for candidate in selected}
        lead_candidates = [candidate for candidate in selected if candidates.is_lead_candidate[candidate]] or [
            candidate for candidate in selected if not candidates.is_fallback[candidate]
        ]
        lead = None
        if lead_candidates:
            min_score = _MIN_LEAD_SCORE_RATIO * self._scores_per_word[lead_candidates].max()
            lead = min(
                (candidate for candidate in lead_candidates if self._scores_per_word[candidate] >= min_score),
                key=self._get_lead_sort_key,
            )
            lead = candidates.sentences.item(lead)
        return [
            candidate_by_sentence[sentence]
            for sentence in order_sentences(self._cluster, list(candidate_by_sentence), lead)
        ]

    def _get_lead_sort_key(self, candidate: int) -> tuple[float, float]:
        """Return the key that sorts `candidate` by ascending date, undated last, then by descending score per word."""
        day = self._days.item(self._cluster.article[self._candidates.sentences[candidate]])
        return day or np.inf, -self._scores_per_word[candidate]

    def add_constraints(self, problem: CoverageProblem, selected: list[int]) -> CoverageProblem | None:
        """Return a copy of `problem` that forbids the violations in `selected`, or None if there are none.

        The groups of redundant pairs are merged, and other violating sentences get a length above the budget. A
        candidate that `is_required` is never excluded.
        """
        content_terms = self._get_content_terms(selected)
        redundant_pairs = self._find_redundant_pairs(selected, content_terms)
        excluded = self._find_unresolved_references(selected) + (
            [] if redundant_pairs else self._find_low_novelty_sentences(selected, content_terms)
        )
        excluded = [candidate for candidate in excluded if not self._candidates.is_required[candidate]]
        if not redundant_pairs and not excluded:
            return None
        groups, lengths = problem.groups.copy(), problem.lengths.copy()
        for first, second in redundant_pairs:
            groups[groups == groups[second]] = groups[first]
        for candidate in excluded:
            lengths[self._sentence_rows == self._sentence_rows[candidate]] = problem.budget + 1
        return problem._replace(groups=groups, lengths=lengths)

    def drop_violations(self, selected: list[int]) -> list[int]:
        """Return `selected` without its redundant candidates and those with an unresolved reference.

        This is the fallback for when `add_constraints` does not converge.
        """
        violations = {
            later for _, later in self._find_redundant_pairs(selected, self._get_content_terms(selected))
        }.union(self._find_unresolved_references(selected))
        return [candidate for candidate in selected if candidate not in violations]

    def _get_content_terms(self, selected: list[int]) -> list[set[int]]:
        """Return the set of non-stop-word term ids of each candidate in `selected`."""
        content_terms = self._candidates.terms.select_distinct(np.array(selected), ~self._cluster.is_stop_term)
        return [set(content_terms.get_row(index).tolist()) for index in range(len(selected))]

    def _find_redundant_pairs(self, selected: list[int], content_terms: list[set[int]]) -> list[tuple[int, int]]:
        """Return the (earlier, later) candidate pairs of `selected` that are similar or share most `content_terms`.

        The overlap is relative to the smaller set, and is at least 3 terms. Return [] if there is no threshold.
        """
        if self._threshold is None:
            return []
        rows = self._sentence_rows[selected]
        is_similar = (self._similarities[rows][:, rows] >= self._threshold).tolist()
        return [
            (selected[i], selected[j])
            for i, j in combinations(range(len(selected)), 2)
            if is_similar[i][j]
            or len(content_terms[i] & content_terms[j])
            >= max(3, _MIN_REDUNDANT_OVERLAP * min(len(content_terms[i]), len(content_terms[j])))
        ]

    def _find_low_novelty_sentences(self, selected: list[int], content_terms: list[set[int]]) -> list[int]:
        """Return the candidates in `selected` whose `content_terms` mostly occur in earlier candidates.

        Return [] if there is no threshold.
        """
        seen_terms: set[int] = set()
        violations = []
        for candidate, terms in zip(selected, content_terms, strict=True):
            if len(terms - seen_terms) < _MIN_NOVELTY * len(terms):
                violations.append(candidate)
            seen_terms |= terms
        return [] if self._threshold is None else violations

    def _find_unresolved_references(self, selected: list[int]) -> list[int]:
        """Return the candidates in `selected` that refer to a name or noun that no earlier candidate introduces.

        Return [] unless `parameters.readable`.
        """
        if not self._checks_references:
            return []
        seen_terms: set[int] = set()
        violations, previous_sentence = [], -1
        for candidate in selected:
            sentence = self._candidates.sentences.item(candidate)
            needs_check = seen_terms or (len(selected) > 1 and self._cluster.body_position[sentence] > 0)
            if needs_check and mentions.has_unresolved_reference(
                self._cluster, sentence, seen_terms, sentence == previous_sentence + 1
            ):
                violations.append(candidate)
            seen_terms.update(self._candidates.terms.get_row(candidate).tolist())
            previous_sentence = sentence
        return violations
