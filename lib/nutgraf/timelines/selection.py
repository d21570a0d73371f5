"""Selection of a timeline's days and sentences, so that no event appears twice."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from nutgraf.embeddings.encoders import select_encoder
from nutgraf.numeric.arrays import FloatArray
from nutgraf.settings.timeline import TimelineOptions
from nutgraf.timelines.candidates import Candidate, CandidateFinder
from nutgraf.timelines.subject_analysis import SubjectAnalysis, compute_overlaps

_CANDIDATE_COUNT = 12  # sentences of a day that get the costlier checks, plus four for each requested sentence
_BASE_MAX_PENALTY, _MAX_FILLER_PENALTY, _MAX_PENALTY = 0.33, 0.39, 0.58
_MAX_SAME_EVENT_DAYS = 3


def select_sentences(
    analysis: SubjectAnalysis, ranked_days: Sequence[tuple[int, float]], options: TimelineOptions
) -> dict[int, list[Candidate]]:
    """Return the sentences, best first, of up to `options.dates` days of `analysis`, by day.

    `ranked_days` has (day, score) by descending score. A day with no acceptable sentence is skipped; the higher its
    score, the more penalty is acceptable.
    """
    finder = CandidateFinder(analysis, options.query is not None, options.verbatim)
    get_candidates = cache(lambda day: finder.rank_candidates(day, _CANDIDATE_COUNT + 4 * options.sentences))
    events = _SelectedEvents(analysis)
    sentences_by_day: dict[int, list[Candidate]] = {}

    def fill_days(is_acceptable: Callable[[Candidate, float], bool]) -> None:
        for day, score in ranked_days:
            if len(sentences_by_day) < options.dates and day not in sentences_by_day:
                candidates = [candidate for candidate in get_candidates(day) if is_acceptable(candidate, score)]
                if selected := events.add_new_events(candidates, options.sentences):
                    sentences_by_day[day] = selected

    fill_days(lambda candidate, score: candidate.penalty <= min(_BASE_MAX_PENALTY + score / 2, _MAX_PENALTY))
    fill_days(lambda candidate, _: candidate.reference is not None and candidate.penalty <= _MAX_FILLER_PENALTY)
    if not sentences_by_day:
        fill_days(lambda candidate, _: candidate.penalty < 1)
    return sentences_by_day


class _SelectedEvents:
    """The sentences of a timeline so far."""

    def __init__(self, analysis: SubjectAnalysis) -> None:
        self._analysis, self._encoder = analysis, select_encoder(analysis.cluster, None)
        self._selected: list[tuple[Candidate, FloatArray]] = []

    def add_new_events(self, candidates: Sequence[Candidate], max_count: int) -> list[Candidate]:
        """Add and return the first `max_count` of one day's ranked `candidates` that repeat no selected sentence."""
        added: list[Candidate] = []
        is_main_event_listed = False  # under another day; the undated leads of this day are then about it too
        for candidate in candidates:
            if len(added) < max_count and (candidate.reference or not is_main_event_listed):
                vector = self._encoder.encode_sentences(self._analysis.cluster, np.array([candidate.sentence]))[0]
                if self._is_repeat(candidate, vector):
                    is_main_event_listed |= not added
                else:
                    added.append(candidate)
                    self._selected.append((candidate, vector))
        return added

    def _is_repeat(self, candidate: Candidate, vector: FloatArray) -> bool:
        """Return whether `candidate`, with the sentence embedding `vector`, reports the event of a selected sentence.

        Sentences that name different days need a higher similarity: a war has many similar events.
        """
        sentences = np.array([other.sentence for other, _ in self._selected], np.int64)
        overlaps = compute_overlaps(self._analysis, candidate.sentence, sentences).tolist()
        for (other, other_vector), overlap in zip(self._selected, overlaps, strict=True):
            similarity = float(vector @ other_vector) / self._encoder.paraphrase_threshold
            is_near = abs(candidate.day - other.day) <= _MAX_SAME_EVENT_DAYS
            if candidate.day != other.day and candidate.reference and other.reference:
                is_similar = overlap >= (0.6 if is_near else 0.8)
            elif is_near:
                is_similar = overlap >= 0.35 or similarity >= 1 or overlap + similarity / 3 >= 0.52
            else:
                is_similar = overlap >= 0.55
            if is_similar or candidate.sentence == other.sentence:
                return True
        return False
