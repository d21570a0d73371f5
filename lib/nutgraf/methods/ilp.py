"""Coverage of weighted bigrams, with at most one sentence from each paraphrase group.

"Integrating sentence similarity as a constraint for multi-document summarization", on the model of Gillick and
Favre 2009, "A Scalable Global Model for Summarization". Its systems are settings of this one implementation.

The paper gives neither the size nor the form of the bonus rep_j. Here it is `bonus_weight` times:
- "longest": 1 for the longest sentence of a group of two or more.
- "length": the number of other sentences in the group, times the sentence's length over the group's longest. A bonus
  for a sentence alone in its group would only reward many short sentences, and lowers ROUGE.
- "position": 1 / i for an article's i-th sentence, or 0.5 / i for the i-th from its end if that is more.

Other departures from the paper:
- `version_sentences` is an addition. Plain `ilp` sets it to 0, so its weights are those that `stats` writes.
- The paper states its sentence filters for its five variants; `ilp` applies them too.
- Its word-alignment similarity, which it found slower and no better, is not implemented.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nutgraf.embeddings import encoders, paraphrases
from nutgraf.methods.base import Selection, get_candidates, select_top_k
from nutgraf.methods.common.candidate_pool import CANDIDATE_LIMIT_MESSAGE, MAX_SENTENCES
from nutgraf.methods.common.near_duplicates import find_first_versions
from nutgraf.numeric.arrays import FloatArray, IntArray, RaggedArray
from nutgraf.settings import Settings, bounded
from nutgraf.solvers import SOLVERS, CoverageProblem
from nutgraf.text.cluster import Cluster

_SCALE = 20  # bonuses are rounded to this fraction of a weight


@dataclass(frozen=True)
class Parameters:
    concepts: Literal["bigrams", "words"] = "bigrams"
    weight: Literal["articles", "sentences"] = "articles"
    least_weight: int = bounded(1, 1)
    version_sentences: int = bounded(3)  # articles that share this many count as one; 0: never
    least_words: int = bounded(10)
    threshold: float | None = bounded(None, 0, 1)  # on word2vec's scale, which the encoder converts; None: no groups
    representatives: bool = False  # only each group's longest sentence is a candidate
    bonus: Literal["none", "longest", "length", "position"] = "none"
    bonus_weight: float = bounded(1.0, 0, 1000)
    seed: int = bounded(0)


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select the sentences of `cluster` that maximize concept coverage within `settings.words`."""
    sentence_indices, problem, is_complete = build_coverage_problem(cluster, settings, parameters)
    solution = SOLVERS[settings.solver](problem)
    return Selection(
        sentence_indices[solution.sentences].tolist(),
        objective=solution.value / _get_weight_scale(parameters),
        optimal=solution.optimal and is_complete,
        message=None if is_complete else CANDIDATE_LIMIT_MESSAGE,
    )


def build_coverage_problem(
    cluster: Cluster, settings: Settings, parameters: Parameters
) -> tuple[IntArray, CoverageProblem, bool]:
    """Build the coverage problem of `cluster` for the budget `settings.words`.

    Returns the candidates' sentence indices (in the problem's order), the problem, and whether it contains every
    candidate, which is false above `MAX_SENTENCES`.
    """
    eligible = get_candidates(
        cluster, settings.words, ~cluster.surface.is_quoted, cluster.lengths >= parameters.least_words
    )
    occurrences = cluster.bigrams.rows if parameters.concepts == "bigrams" else cluster.terms
    weights = compute_concept_weights(cluster, occurrences, parameters)
    weights = _apply_min_weight(cluster, occurrences, eligible, weights, parameters.least_weight, settings.words)
    sentence_indices, is_complete = eligible, len(eligible) <= MAX_SENTENCES
    if not is_complete:
        scores_per_word = (
            occurrences.select_distinct(eligible, weights > 0).sum_weights(weights) / cluster.lengths[eligible]
        )
        sentence_indices = select_top_k(eligible, scores_per_word, MAX_SENTENCES)
    groups = _assign_paraphrase_groups(cluster, sentence_indices, settings, parameters)
    if parameters.representatives:
        sentence_indices = np.sort(sentence_indices[_find_longest_per_group(cluster.lengths[sentence_indices], groups)])
        groups = np.arange(len(sentence_indices))
    scale = _get_weight_scale(parameters)
    bonuses = np.rint(
        scale
        * parameters.bonus_weight
        * compute_representativeness(cluster, sentence_indices, groups, parameters.bonus)
    )
    concept_ids = occurrences.select_distinct(sentence_indices, weights > 0)
    problem = CoverageProblem(
        *concept_ids, scale * weights, cluster.lengths[sentence_indices], settings.words, groups, bonuses
    )
    return sentence_indices, problem, is_complete


def compute_concept_weights(cluster: Cluster, occurrences: RaggedArray, parameters: Parameters) -> IntArray:
    """Return w_i by concept id: the number of articles or sentences (`parameters.weight`) that contain the concept.

    `occurrences` lists the concept ids of every sentence of `cluster`, candidate or not. The versions of one article
    count as one article, and a sentence that they share as one sentence.
    """
    concept_mask = (
        np.ones(len(cluster.bigrams.first), np.bool_) if parameters.concepts == "bigrams" else ~cluster.is_stop_term
    )
    first_version_indices = cluster.get_cached(find_first_versions, parameters.version_sentences)[cluster.article]
    if parameters.weight == "sentences":
        is_reprint = (first_version_indices[cluster.first_duplicate_indices] == first_version_indices) & (
            cluster.article[cluster.first_duplicate_indices] != cluster.article
        )
        return occurrences.select_distinct((~is_reprint).nonzero()[0], concept_mask).count_rows_per_id(
            len(concept_mask)
        )
    sentence_order = first_version_indices.argsort(kind="stable")
    return occurrences.select_distinct(sentence_order, concept_mask).count_rows_per_id(
        len(concept_mask), first_version_indices[sentence_order]
    )


def _get_weight_scale(parameters: Parameters) -> int:
    """Return the factor on weights and bonuses that lets the bonuses be rounded to integers."""
    return 1 if parameters.bonus == "none" else _SCALE


def _apply_min_weight(
    cluster: Cluster,
    occurrences: RaggedArray,
    sentence_indices: IntArray,
    weights: IntArray,
    min_weight: int,
    word_budget: int,
) -> IntArray:
    """Return `weights` (by concept id) with those below `min_weight` set to 0.

    `min_weight` is lowered until those of `sentence_indices` that have a weighted concept in `occurrences` can fill
    `word_budget`. `occurrences` lists the concept ids of each sentence of `cluster`.
    """
    for threshold in range(min(min_weight, int(weights.max(initial=1))), 1, -1):
        filtered_weights = weights * (weights >= threshold)
        has_concept = occurrences.sum_weights(filtered_weights)[sentence_indices] > 0
        if cluster.lengths[sentence_indices] @ has_concept >= word_budget:
            return filtered_weights
    return weights


def _assign_paraphrase_groups(
    cluster: Cluster, sentence_indices: IntArray, settings: Settings, parameters: Parameters
) -> IntArray:
    """Return a paraphrase group id for each of `sentence_indices`; all differ if `parameters.threshold` is None."""
    if parameters.threshold is None:
        return np.arange(len(sentence_indices))
    encoder = cluster.get_cached(encoders.select_encoder, settings.vectors)
    similarities = cluster.get_cached(_compute_similarities, sentence_indices.tobytes(), encoder)
    order = paraphrases.get_visiting_order(cluster, sentence_indices, parameters.seed)
    return paraphrases.group_paraphrases(similarities, order, encoder.convert_threshold(parameters.threshold))


def _compute_similarities(cluster: Cluster, index_bytes: bytes, encoder: encoders.SentenceEncoder) -> FloatArray:
    """Return the pairwise similarity matrix of sentences of `cluster` under `encoder`.

    `index_bytes` holds their int64 indices as bytes, so that it can be a cache key.
    """
    return encoders.compute_similarities(cluster, np.frombuffer(index_bytes, np.int64).copy(), encoder)


def compute_representativeness(
    cluster: Cluster, sentence_indices: IntArray, groups: IntArray, bonus: str
) -> FloatArray:
    """Return rep_j of equation (5) for each of `sentence_indices`, for the bonus type `bonus`.

    `groups` holds their paraphrase group ids. A sentence alone in its group represents no other, so it has no length
    bonus.
    """
    if bonus == "none":
        return np.zeros(len(sentence_indices))
    if bonus == "position":
        distances_from_end = cluster.article_offsets[cluster.article[sentence_indices] + 1] - 1 - sentence_indices
        return np.maximum(1 / (1 + cluster.body_position[sentence_indices]), 0.5 / (1 + distances_from_end))
    lengths = cluster.lengths[sentence_indices]
    longest, paraphrase_counts = _find_longest_per_group(lengths, groups)[groups], np.bincount(groups)[groups] - 1
    if bonus == "length":
        return paraphrase_counts * lengths / lengths[longest]
    return np.sign(paraphrase_counts) * (longest == np.arange(len(sentence_indices)))


def _find_longest_per_group(lengths: IntArray, groups: IntArray) -> IntArray:
    """Return, by group id, the index into `lengths` and `groups` of its longest sentence; the earliest on a tie."""
    order = np.lexsort((-lengths, groups))
    return order[groups[order].searchsorted(np.arange(groups.max() + 1))]
