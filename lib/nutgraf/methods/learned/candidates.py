"""The candidates that the solver selects from: each is one trimmed or untrimmed variant of a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nutgraf.discourse import context_dependence
from nutgraf.methods.base import apply_soft_filters, get_candidates
from nutgraf.methods.learned.sentence_features import SentenceFeatures
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster
from nutgraf.text.novelty import MIN_NOVELTY
from nutgraf.text.trimming import TokenSpan, Trimmer

_MIN_WORDS, _MIN_READABLE_WORDS = 4, 8
_MAX_TRIMMED_WORDS = 20  # a sentence this many words over the budget may still fit once trimmed
_MIN_NOVELTY = 0.01  # unless `readable`: update references restate background, so only literal repeats are excluded
_MAX_SENTENCES = 1500
_MIN_ANSWER_RELEVANCE = 0.5  # the fraction of the query weight that a sentence must contain to count as an answer
_MIN_LEAD_CENTRALITY = 0.5
_MAX_LEAD_POSITION = 3


class CandidateSet(NamedTuple):
    """Parallel arrays indexed by candidate. The variants of a sentence are contiguous, least trimmed first."""

    sentences: IntArray
    cuts: list[tuple[TokenSpan, ...]]
    lengths: IntArray
    terms: RaggedArray
    is_fallback: BoolArray  # context-dependent or of low quality; included because no better sentence exists
    is_required: BoolArray  # has the highest relevance to the query and answers it
    is_lead_candidate: BoolArray  # states the main event, so it can be the first sentence of the summary


class _Candidate(NamedTuple):
    sentence: int
    cuts: tuple[TokenSpan, ...]
    length: int
    is_fallback: bool


def build_candidates(
    cluster: Cluster, sentence_features: SentenceFeatures, word_budget: int, verbatim: bool, readable: bool
) -> CandidateSet:
    """Return the variants of the top-ranked sentences of `cluster` that have at most `word_budget` words.

    Sentences are ranked by `sentence_features`. Low-quality ones are included only as fallbacks, as are
    context-dependent ones if `readable`. `verbatim` disables trimming.
    """
    prior_scores = (
        (sentence_features.centrality + sentence_features.bigram_centrality) / 2
        + 0.2 / np.sqrt(1 + sentence_features.position)
        + 2 * sentence_features.relevance
    )
    is_low_quality = (
        cluster.surface.is_quoted
        | cluster.surface.is_run_on
        | (cluster.lengths < min(_MIN_READABLE_WORDS if readable else _MIN_WORDS, cluster.lengths.mean() / 2))
    )
    is_low_quality &= sentence_features.relevance < _MIN_ANSWER_RELEVANCE
    for max_length in (word_budget if verbatim else word_budget + _MAX_TRIMMED_WORDS, word_budget):
        pool = get_candidates(cluster, max_length, min_novelty=MIN_NOVELTY if readable else _MIN_NOVELTY)
        pool = apply_soft_filters(pool, sentence_features.is_body_text)
        ranked_sentences = pool[(is_low_quality[pool] - prior_scores[pool]).argsort(kind="stable")][
            : 4 * _compute_sentence_limit(word_budget, readable)
        ]
        if candidates := _generate_candidates(
            cluster, ranked_sentences, is_low_quality, sentence_features.relevance, word_budget, verbatim, readable
        ):
            break
    candidates.sort(key=lambda candidate: candidate.sentence)
    sentence_indices, cuts, lengths, fallback_flags = zip(*candidates, strict=True)
    sentences, is_fallback = np.array(sentence_indices), np.array(fallback_flags)
    terms = extract_candidate_terms(cluster, sentences, cuts)
    relevance = sentence_features.relevance[sentences]
    is_required = relevance >= max(relevance.max(), _MIN_ANSWER_RELEVANCE)
    is_lead_candidate = _find_lead_candidates(cluster, sentence_features, sentences, is_fallback)
    return CandidateSet(sentences, list(cuts), np.array(lengths), terms, is_fallback, is_required, is_lead_candidate)


def extract_candidate_terms(cluster: Cluster, sentences: IntArray, cuts: Sequence[Sequence[TokenSpan]]) -> RaggedArray:
    """Return the terms that remain in each of the `sentences` of `cluster` after its element of `cuts`.

    `sentences` holds cluster-wide indices, and a cut is a half-open token span relative to its sentence.
    """
    cut_table = np.array([(row, *cut) for row, spans in enumerate(cuts) for cut in spans], np.int64).reshape(-1, 3)
    return RaggedArray(
        *_extract_candidate_terms(*cluster.terms, cluster.word_tokens, cluster.sentences.offsets, sentences, cut_table)
    )


def _compute_sentence_limit(word_budget: int, readable: bool) -> int:
    """Return the maximum number of non-fallback sentences for `word_budget`; half as many if `readable`.

    The limit is at most _MAX_SENTENCES.
    """
    return min(max(30, word_budget * 3 // 8) * (1 if readable else 2), _MAX_SENTENCES)


def _generate_candidates(
    cluster: Cluster,
    ranked_sentences: IntArray,
    is_low_quality: BoolArray,
    relevance: FloatArray,
    word_budget: int,
    verbatim: bool,
    readable: bool,
) -> list[_Candidate]:
    """Return the variants within `word_budget` of the first acceptable sentences of `ranked_sentences`.

    A low-quality sentence, or a context-dependent one if `readable`, is added as a fallback if none is acceptable, or
    if it is clearly more relevant to the query.
    `is_low_quality` and `relevance` are indexed by sentence of `cluster`.
    """
    preferred: list[_Candidate] = []
    fallbacks: list[_Candidate] = []
    remaining_count, best_relevance = _compute_sentence_limit(word_budget, readable), 0.0
    rows = zip(
        ranked_sentences.tolist(),
        is_low_quality[ranked_sentences].tolist(),
        relevance[ranked_sentences].tolist(),
        strict=True,
    )
    for sentence, has_low_quality, sentence_relevance in rows:
        trimmer = Trimmer(cluster, sentence)
        is_fallback = has_low_quality or (
            readable
            and context_dependence.is_context_dependent(
                cluster, sentence, 0 if verbatim else trimmer.connective_token_count
            )
        )
        if is_fallback and preferred and sentence_relevance < best_relevance + _MIN_ANSWER_RELEVANCE / 2:
            continue
        variants = [
            _Candidate(sentence, cuts, length, is_fallback)
            for cuts in ([()] if verbatim else trimmer.generate_variants())
            if 0 < (length := trimmer.count_words(cuts)) <= word_budget
        ]
        (fallbacks if is_fallback else preferred).extend(variants)
        if variants and not is_fallback:
            remaining_count, best_relevance = remaining_count - 1, max(best_relevance, sentence_relevance)
            if not remaining_count:
                break
    return preferred + [
        candidate
        for candidate in fallbacks
        if not preferred or relevance[candidate.sentence] >= best_relevance + _MIN_ANSWER_RELEVANCE / 2
    ]


def _find_lead_candidates(
    cluster: Cluster, sentence_features: SentenceFeatures, sentences: IntArray, is_fallback: BoolArray
) -> BoolArray:
    """Return a mask, indexed by candidate like `sentences` and `is_fallback`, of those that can open the summary.

    They are the central, non-fallback sentences that start outside a quotation and have the earliest position in an
    article, up to _MAX_LEAD_POSITION.
    """
    centrality, position = sentence_features.centrality[sentences], sentence_features.position[sentences]
    starts_unquoted = cluster.sentences.quote_states[cluster.sentences.offsets[sentences]] == 0
    is_eligible = ~is_fallback & starts_unquoted & (centrality >= _MIN_LEAD_CENTRALITY * centrality.max())
    return is_eligible & (position <= position[is_eligible].min(initial=_MAX_LEAD_POSITION))


@kernel
def _extract_candidate_terms(
    terms: IntArray,
    offsets: IntArray,
    word_tokens: IntArray,
    token_offsets: IntArray,
    sentences: IntArray,
    cuts: IntArray,
) -> tuple[IntArray, IntArray]:
    """Return the values and offsets of a ragged array of the terms that remain in each candidate after its cuts.

    `terms` and `offsets` hold each sentence's terms, `word_tokens` each word's token index, `token_offsets` each
    sentence's first token, and `sentences` each candidate's sentence. `cuts` has sorted rows (candidate, start token,
    end token), with tokens relative to the sentence.
    """
    capacity = 0
    for sentence in sentences:
        capacity += offsets[sentence + 1] - offsets[sentence]
    candidate_terms, candidate_offsets = np.empty(capacity, np.int32), np.zeros(len(sentences) + 1, np.int64)
    term_count = cut = 0
    for candidate, sentence in enumerate(sentences):
        for word in range(offsets[sentence], offsets[sentence + 1]):
            token = word_tokens[word] - token_offsets[sentence]
            while cut < len(cuts) and (
                cuts[cut, 0] < candidate or (cuts[cut, 0] == candidate and cuts[cut, 2] <= token)
            ):
                cut += 1
            if cut == len(cuts) or cuts[cut, 0] > candidate or token < cuts[cut, 1]:
                candidate_terms[term_count] = terms[word]
                term_count += 1
        candidate_offsets[candidate + 1] = term_count
    return candidate_terms[:term_count], candidate_offsets
