"""The coverage problem for predicted probabilities. With true ones, its value is the expected ROUGE match count."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nutgraf.discourse import mentions
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray
from nutgraf.numeric.kernels import kernel
from nutgraf.settings import bounded
from nutgraf.solvers import CoverageProblem

WEIGHT_SCALE = 1000  # weights are integers, in thousandths of a probability
_MIN_PROBABILITY = 0.02
_TYPICAL_WORD_BUDGET = 100
_INTRODUCED_PROBABILITY = 0.6  # a word with this probability is in nearly every summary
_MAX_UNRESOLVED_NOUNS = 2
_MAX_BUDGET_RATIO = 1.35  # caps how much a small budget raises the minimum score per word
_MIN_SCORE_RATIO = 0.5  # of a top candidate's score per word, at the typical budget


@dataclass(frozen=True)
class Parameters:
    """The parameters of the `learned` method."""

    word_weight: float = bounded(0.35, 0, 10)  # weight of a word relative to a bigram
    repeat_weight: float = bounded(0.26, 0, 10)  # bonus per occurrence of a word with probability 1
    threshold: float | None = bounded(0.9, 0, 1)  # paraphrase cosine on word2vec's scale; None: no groups
    token_cost: float = bounded(1.1, 0, 10)  # cost in words of each extra token of a word like "U.S.-led"
    opener_weight: float = bounded(0.3, 0, 10)  # weight of a lead sentence, relative to a summary's score
    context_cost: float = bounded(4.0, 0, 100)  # cost in words of a definite noun without an antecedent
    query_weight: float = bounded(1.0, 0, 10)


@dataclass(frozen=True)
class CoverageParameters(Parameters):
    """The parameters of the `learned-coverage` method. By default, no reading constraint that costs ROUGE applies."""

    word_weight: float = bounded(0.3, 0, 10)
    threshold: float | None = bounded(None, 0, 1)
    context_cost: float = bounded(0.0, 0, 100)
    readable: bool = False  # exclude context-dependent and low-scoring sentences, and unresolved references


class ContentScores(NamedTuple):
    """What the content of each candidate is worth, in units of 1 / WEIGHT_SCALE of a concept's probability."""

    weights: FloatArray  # by concept; each counts once in a summary
    bonuses: FloatArray  # by candidate
    candidate_scores: FloatArray  # by candidate: the sum of its concept weights, before any query boost
    top_score_per_word: float  # the mean over the best candidates
    query_specificity: float  # 0 if no candidate matches a query


def compute_content_scores(
    prepared: PreparedCluster, probabilities: FloatArray, word_budget: int, parameters: Parameters
) -> ContentScores:
    """Return the scores of `prepared` for a summary of `word_budget` words. `probabilities` is indexed by concept."""
    cluster, sentence_features, candidates, concepts = prepared
    lengths, word_count = candidates.lengths, len(concepts.terms)
    token_cost = 0 if cluster.language.needs_segmentation else parameters.token_cost
    weights, bonuses, candidate_scores, top_score_per_word = _score_candidates(
        probabilities, *concepts.candidate_concepts, *candidates.terms, concepts.terms, len(cluster.is_stop_term),
        lengths, float(parameters.word_weight), float(parameters.repeat_weight), float(token_cost),
    )  # fmt: skip
    estimated_summary_score = top_score_per_word * min(word_budget, _TYPICAL_WORD_BUDGET)

    relevance, query_specificity = sentence_features.relevance[candidates.sentences], 0.0
    if relevance.any():
        # Training queries are long and on topic, so a short, specific one is boosted independently of the model.
        query_specificity = parameters.query_weight * _compute_query_specificity(sentence_features.query_term_weights)
        weights[:word_count] += (
            query_specificity * estimated_summary_score * sentence_features.query_term_weights[concepts.terms]
        )
        bonuses += 2 * query_specificity * top_score_per_word * lengths * relevance**2

    return ContentScores(weights, bonuses, candidate_scores, top_score_per_word, query_specificity)


@kernel
def _score_candidates(
    probabilities: FloatArray,
    concepts: IntArray,
    concept_offsets: IntArray,
    terms: IntArray,
    term_offsets: IntArray,
    word_terms: IntArray,
    term_count: int,
    lengths: IntArray,
    word_weight: float,
    repeat_weight: float,
    token_cost: float,
) -> tuple[FloatArray, FloatArray, FloatArray, float]:
    """Return the first four fields of ContentScores without a query, for candidates with `concepts` and `terms`."""
    weights, repeat_bonuses = np.empty(len(probabilities)), np.zeros(term_count)
    for concept, probability in enumerate(probabilities):
        weights[concept] = probability * (probability >= _MIN_PROBABILITY) * WEIGHT_SCALE
    for word, term in enumerate(word_terms):
        weights[word] *= word_weight
        # A word that is in nearly every reference occurs there repeatedly, so each occurrence gets a bonus.
        repeat_bonuses[term] = repeat_weight * WEIGHT_SCALE * probabilities[word] ** 3
    bonuses, scores, top_scores = np.zeros(len(lengths)), np.zeros(len(lengths)), np.zeros(min(len(lengths), 5))
    for row, length in enumerate(lengths):
        for i in range(concept_offsets[row], concept_offsets[row + 1]):
            scores[row] += np.rint(weights[concepts[i]])
        for i in range(term_offsets[row], term_offsets[row + 1]):
            bonuses[row] += repeat_bonuses[terms[i]]
        score_per_word, extra_tokens = scores[row] / length, max(term_offsets[row + 1] - term_offsets[row] - length, 0)
        bonuses[row] = bonuses[row] + length - token_cost * score_per_word * min(extra_tokens, length / 4)
        for rank in range(len(top_scores) - 1, -1, -1):  # insertion into the ascending `top_scores`
            if score_per_word > top_scores[rank]:
                top_scores[rank], score_per_word = score_per_word, top_scores[rank]
    return weights, bonuses, scores, max(top_scores.sum() / len(top_scores), 1)


def _compute_query_specificity(term_weights: FloatArray) -> float:
    """Return min(2 * the sum of the squared `term_weights`, 1) ** 2: 1 for one or two terms, less for many.

    `term_weights` sums to 1, or is all 0 without a query, which gives 0.
    """
    return min(2 * float(term_weights @ term_weights), 1) ** 2


def build_problem(
    prepared: PreparedCluster, probabilities: FloatArray, word_budget: int, parameters: CoverageParameters
) -> tuple[CoverageProblem, FloatArray]:
    """Return the coverage problem of `prepared` for `word_budget`, and the concept weight sum of each candidate.

    `probabilities` is indexed by concept. Each candidate is in its own group.
    """
    if not parameters.readable:  # boosting a long query costs ROUGE, so its specificity applies twice
        specificity = _compute_query_specificity(prepared.sentence_features.query_term_weights)
        parameters = replace(parameters, query_weight=parameters.query_weight * specificity)
    weights, bonuses, candidate_scores, top_score_per_word, _ = compute_content_scores(
        prepared, probabilities, word_budget, parameters
    )
    candidates, concepts = prepared.candidates, prepared.concepts
    lengths, word_count = candidates.lengths, len(concepts.terms)
    scores_per_word, relevance = candidate_scores / lengths, prepared.sentence_features.relevance[candidates.sentences]
    estimated_summary_score = top_score_per_word * min(word_budget, _TYPICAL_WORD_BUDGET)
    if parameters.context_cost:
        unresolved_counts = _estimate_unresolved_nouns(prepared, probabilities[:word_count])
        bonuses -= parameters.context_cost * top_score_per_word * unresolved_counts

    # To a reader, a short summary is preferable to one with a low-scoring, off-topic sentence.
    budget_ratio = _TYPICAL_WORD_BUDGET / word_budget
    min_score_per_word = _MIN_SCORE_RATIO * top_score_per_word * min(budget_ratio, _MAX_BUDGET_RATIO)
    is_low_scoring = (scores_per_word < min(min_score_per_word, scores_per_word.max())) & (relevance < 0.3)
    candidate_concepts, integer_weights = _add_lead_concept(
        concepts.candidate_concepts,
        weights,
        candidates.is_lead_candidate,
        parameters.opener_weight * estimated_summary_score,
    )
    lengths = np.where(parameters.readable & is_low_scoring & ~candidates.is_lead_candidate, word_budget + 1, lengths)
    return CoverageProblem(
        *candidate_concepts,
        integer_weights,
        lengths,
        word_budget,
        np.arange(len(candidate_scores)),
        np.rint(bonuses).astype(np.int64),
    ), candidate_scores


def _estimate_unresolved_nouns(prepared: PreparedCluster, word_probabilities: FloatArray) -> FloatArray:
    """Return, per candidate of `prepared`, the expected number of definite nouns that the summary does not introduce.

    `word_probabilities` is indexed by word concept. An article's first body sentence gets 0. The result is capped at
    _MAX_UNRESOLVED_NOUNS.
    """
    cluster, sentences = prepared.cluster, prepared.candidates.sentences.tolist()
    absence_probabilities = np.ones(len(cluster.is_stop_term))
    absence_probabilities[prepared.concepts.terms] = np.maximum(1 - word_probabilities / _INTRODUCED_PROBABILITY, 0)
    counts_by_sentence = {
        sentence: sum(absence_probabilities.item(term) for term, _ in mentions.find_definite_nouns(cluster, sentence))
        for sentence in set(sentences)
        if cluster.body_position.item(sentence)
    }
    return np.minimum([counts_by_sentence.get(sentence, 0) for sentence in sentences], _MAX_UNRESOLVED_NOUNS)


def _add_lead_concept(
    candidate_concepts: RaggedArray, weights: FloatArray, is_lead_candidate: BoolArray, lead_weight: float
) -> tuple[RaggedArray, IntArray]:
    """Return `candidate_concepts` and the rounded `weights`, extended by one concept of weight `lead_weight`.

    The candidates marked in `is_lead_candidate` contain the new concept. Other concepts of zero weight are removed from
    the rows.
    """
    integer_weights = np.rint(np.concatenate((weights, [lead_weight]))).astype(np.int64)
    return RaggedArray(*_filter_concept_rows(*candidate_concepts, integer_weights, is_lead_candidate)), integer_weights


@kernel
def _filter_concept_rows(
    concepts: IntArray, offsets: IntArray, weights: IntArray, is_lead_candidate: BoolArray
) -> tuple[IntArray, IntArray]:
    """Return the values and offsets of the ragged array (`concepts`, `offsets`) without zero-weight concepts.

    The last concept of `weights` is appended to each row marked in `is_lead_candidate`.
    """
    kept_concepts, kept_offsets = (
        np.empty(len(concepts) + len(is_lead_candidate), np.int32),
        np.zeros(len(offsets), np.int64),
    )
    entry_count = 0
    for row in range(len(is_lead_candidate)):
        for concept in concepts[offsets[row] : offsets[row + 1]]:
            kept_concepts[entry_count] = concept
            entry_count += weights[concept] > 0
        kept_concepts[entry_count] = len(weights) - 1
        entry_count += is_lead_candidate[row]
        kept_offsets[row + 1] = entry_count
    return kept_concepts[:entry_count], kept_offsets
