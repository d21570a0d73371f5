"""The interface of a summarization method, and the candidate filters that all methods share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, factorize_keys
from nutgraf.numeric.kernels import kernel
from nutgraf.settings import Settings
from nutgraf.text.cluster import Cluster
from nutgraf.text.disclaimers import find_disclaimed_sentences
from nutgraf.text.novelty import MIN_NOVELTY, compute_novelty


@dataclass(frozen=True)
class Selection:
    """The result of a method. `sentences` holds indices of the cluster's sentences."""

    sentences: Sequence[int]
    objective: float | None = None
    optimal: bool | None = None
    message: str | None = None
    ordered: bool = False  # whether `sentences` is already in output order
    texts: Mapping[int, str] = field(default_factory=dict)  # trimmed text, by sentence index


@dataclass(frozen=True)
class Method:
    """A registry entry.

    `select(cluster, settings, parameters)` is called only if some sentence fits in `settings.words`.
    """

    select: Callable[[Cluster, Settings, Any], Selection]
    parameters: Any  # a frozen dataclass holding the defaults
    description: str  # when to use it
    uses_query: bool = False


def apply_soft_filters(sentence_indices: IntArray, *masks: BoolArray) -> IntArray:
    """Filter `sentence_indices` by each of `masks` in order, skipping a mask that would remove every index.

    Each mask has one element per sentence of the cluster. Returns the remaining indices.
    """
    for mask in masks:
        filtered_indices = sentence_indices[mask[sentence_indices]]
        if len(filtered_indices):
            sentence_indices = filtered_indices
    return sentence_indices


def get_candidates(cluster: Cluster, word_budget: int, *masks: BoolArray, min_novelty: float = MIN_NOVELTY) -> IntArray:
    """Return the ascending indices of the sentences of `cluster` that a summary may use.

    A candidate has at most `word_budget` words and is the first of its duplicates. Soft filters, each skipped if no
    sentence would pass, then require it to have terms, to be body text with balanced punctuation, and to pass `masks`,
    which are indexed by sentence. In an update, a sentence with a novelty score below `min_novelty` is never a
    candidate. Nor is a disclaimed sentence. The body text filter is also skipped if nearly all of the text is
    classified as boilerplate.
    """
    return apply_soft_filters(cluster.get_cached(_find_usable_sentences, word_budget, min_novelty), *masks)


def _find_usable_sentences(cluster: Cluster, word_budget: int, min_novelty: float) -> IntArray:
    """Return the candidate indices that `get_candidates` describes, before its `masks` are applied."""
    is_allowed = ~cluster.get_cached(find_disclaimed_sentences)
    masks = is_allowed, cluster.boilerplate, cluster.surface.is_balanced
    indices = _filter_sentences(cluster.lengths, cluster.terms.offsets, *masks, word_budget)
    if cluster.previous is not None:
        indices = indices[cluster.get_cached(compute_novelty).scores[indices] >= min_novelty]
    return indices[factorize_keys(cluster.sentence_hashes[indices])[1]]


@kernel
def _filter_sentences(
    lengths: IntArray,
    term_offsets: IntArray,
    is_allowed: BoolArray,
    is_boilerplate: BoolArray,
    is_balanced: BoolArray,
    word_budget: int,
) -> IntArray:
    """Return the allowed sentences within `word_budget` that pass the soft filters of `get_candidates`."""
    total_length = body_length = 0
    for sentence, length in enumerate(lengths):
        total_length, body_length = total_length + length, body_length + length * (not is_boilerplate[sentence])
    # Text typed without full stops, or all in capitals, is classified entirely as boilerplate.
    has_body = 5 * body_length >= min(total_length, 5 * word_budget)
    indices, count, best_rank = np.empty(len(lengths), np.int64), 0, 0
    for sentence, length in enumerate(lengths):
        # Soft filters in order keep the sentences of the highest rank, which has a bit for each filter.
        has_terms = term_offsets[sentence + 1] > term_offsets[sentence]
        rank = 4 * has_terms + 2 * (has_body and not is_boilerplate[sentence]) + is_balanced[sentence]
        if is_allowed[sentence] and 0 < length <= word_budget and rank >= best_rank:
            count, best_rank = count * (rank == best_rank), rank
            indices[count] = sentence
            count += 1
    return indices[:count]


def select_top_k(sentence_indices: IntArray, scores: FloatArray, k: int) -> IntArray:
    """Return the `k` of the ascending `sentence_indices` with the highest `scores`, in ascending order.

    `scores` is parallel to `sentence_indices`. The earlier sentence wins a tie. All are returned if there are at most
    `k`.
    """
    if len(sentence_indices) <= k:
        return sentence_indices
    return sentence_indices[np.sort((-scores).argsort(kind="stable")[:k])]
