"""Beam search over ordered summaries, in which each sentence is scored given the sentences before it.

Hypotheses are kept in stacks by word count, as in phrase-based translation, so that only summaries of about the same
length compete.
"""

from typing import NamedTuple

import numpy as np

from nutgraf.methods.composition.steps import (
    CONFLICTING_FIGURE,
    STEP_FEATURE_COUNT,
    CandidateTables,
    fill_step_features,
    mark_concepts,
)
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.numeric.network import Network, accumulate_layer, apply_layer

# The networks' logits: that a reader finds any fault with the sentence, that it repeats, that it misleads, and that an
# editor would choose it.
FAULTY, REPEATS, MISLEADS, CHOSEN = range(4)
OUTPUT_COUNT = 4

_WORDS_PER_STACK = 10


class Objective(NamedTuple):
    """A summary's score is its concept weights, bonuses and each sentence's `score_outputs`, less the costs."""

    concept_weights: FloatArray  # by concept; each counts once
    bonuses: FloatArray  # by (0 as the opener or else 1, candidate)
    output_weights: FloatArray  # by (0 for the opener or else 1, network output)
    conflict_cost: float  # of a figure that disagrees with an earlier one
    min_words: int
    shortfall_cost: float  # of each word that a finished summary has fewer than `min_words`


@no_alloc_kernel
def score_outputs(logits: FloatArray, weights: FloatArray) -> float:
    """Return the weighted CHOSEN logit, less each weighted -log(probability of no such fault), of the two rows."""
    score = weights[CHOSEN] * logits[CHOSEN]
    for output in range(CHOSEN):
        if weights[output]:
            score -= weights[output] * np.log(np.float32(1) + np.exp(min(logits[output], np.float32(30))))
    return score


@kernel
def search_summary(
    tables: CandidateTables,
    objective: Objective,
    opener_logits: FloatArray,
    step_network: Network,
    word_budget: int,
    beam_width: int,
) -> tuple[IntArray, float]:
    """Return the candidates, in order, of the best non-empty summary found within `word_budget`, and its score.

    `opener_logits` is indexed by (candidate, output). `step_network` reads the step features and then `tables.inputs`.
    Each stack keeps `beam_width` hypotheses, with different last sentences.
    """
    # A hypothesis is its last candidate and its parent. Slot 0 is the empty one.
    candidate_count = len(tables.lengths)
    slot_count = 1 + (min(word_budget, int(tables.lengths.sum())) // _WORDS_PER_STACK + 2) * beam_width * 2
    scores, parents = np.full(slot_count, -np.inf), np.zeros(slot_count, np.int64)
    last_candidates, word_counts = np.full(slot_count, -1), np.zeros(slot_count, np.int64)
    concept_marks = np.zeros(len(objective.concept_weights) + 1, np.int32)
    candidate_marks, buffer = np.zeros(candidate_count, np.int32), np.empty(candidate_count, np.int64)
    step_weights, candidate_sums = (
        step_network.hidden[:STEP_FEATURE_COUNT],
        apply_layer(tables.inputs, step_network.hidden[STEP_FEATURE_COUNT:]),
    )
    features, units = np.empty(STEP_FEATURE_COUNT, np.float32), np.empty(candidate_sums.shape[1], np.float32)
    logits = np.empty(OUTPUT_COUNT, np.float32)
    scores[0], best, best_score = 0, 0, -np.inf
    for slot in range(slot_count):
        if scores[slot] == -np.inf:
            continue
        final_score = scores[slot] - objective.shortfall_cost * max(objective.min_words - word_counts[slot], 0)
        if slot and final_score > best_score:
            best, best_score = slot, final_score
        prefix, mark = buffer[_trace_prefix(parents, last_candidates, slot, buffer) :], slot + 1
        mark_concepts(tables, prefix, concept_marks, mark)
        for candidate in prefix:
            candidate_marks[candidate] = mark
        for candidate in range(candidate_count):
            word_count = word_counts[slot] + tables.lengths[candidate]
            # A hypothesis moves to a later stack even if its sentence is short.
            stack = max(word_count // _WORDS_PER_STACK, (slot - 1) // beam_width + 1)
            if word_count > word_budget or candidate_marks[candidate] == mark or (stack + 1) * beam_width >= slot_count:
                continue
            score = scores[slot] + objective.bonuses[min(slot, 1), candidate]
            for i in range(tables.concept_offsets[candidate], tables.concept_offsets[candidate + 1]):
                score += objective.concept_weights[tables.concepts[i]] * (concept_marks[tables.concepts[i]] != mark)
            target = 1 + stack * beam_width
            for other in range(target, target + beam_width):
                if last_candidates[other] == candidate:
                    target = other
                    break
                if scores[other] < scores[target]:
                    target = other
            if not slot:
                score += score_outputs(opener_logits[candidate], objective.output_weights[0])
            elif score > scores[target]:  # the networks seldom add to a score
                fill_step_features(tables, prefix, concept_marks, mark, candidate, features)
                _predict_step(features, candidate_sums[candidate], step_weights, step_network.output, units, logits)
                score += score_outputs(logits, objective.output_weights[1])
                score -= objective.conflict_cost * features[CONFLICTING_FIGURE]
            if score > scores[target]:
                scores[target], parents[target] = score, slot
                last_candidates[target], word_counts[target] = candidate, word_count
    return buffer[_trace_prefix(parents, last_candidates, best, buffer) :], best_score


@no_alloc_kernel
def _predict_step(
    features: FloatArray,
    candidate_sums: FloatArray,
    step_weights: FloatArray,
    output_weights: FloatArray,
    units: FloatArray,
    logits: FloatArray,
) -> None:
    """Write the network's output for the step `features` to `logits`, using `units` as a buffer.

    `candidate_sums` has the rest of the hidden layer's sums, and `step_weights` that layer's weights for `features`.
    """
    for unit in range(len(units)):
        units[unit] = candidate_sums[unit]
    accumulate_layer(features, step_weights, units)
    faulty, repeats, misleads, chosen = (
        output_weights[-1, 0],
        output_weights[-1, 1],
        output_weights[-1, 2],
        output_weights[-1, 3],
    )
    for unit in range(len(units)):
        value, weights = max(units[unit], np.float32(0)), output_weights[unit]
        faulty, repeats = faulty + value * weights[FAULTY], repeats + value * weights[REPEATS]
        misleads, chosen = misleads + value * weights[MISLEADS], chosen + value * weights[CHOSEN]
    logits[FAULTY], logits[REPEATS], logits[MISLEADS], logits[CHOSEN] = faulty, repeats, misleads, chosen


@no_alloc_kernel
def _trace_prefix(parents: IntArray, last_candidates: IntArray, slot: int, buffer: IntArray) -> int:
    """Write the candidates of the hypothesis in `slot`, in order, to the end of `buffer`, and return their start."""
    start = len(buffer)
    while slot:
        start -= 1
        buffer[start], slot = last_candidates[slot], parents[slot]
    return start
