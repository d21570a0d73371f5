"""The features of a step: appending one candidate to a summary. A change to them needs a retrained model."""

from typing import NamedTuple

import numpy as np

from nutgraf.discourse.anaphora import OTHER_ARTICLE, PREDECESSOR, SAME_ARTICLE
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel

(
    HAZARD_ROOT, HAZARD, CONTINUES, SAME_ARTICLE_AS_PREVIOUS, SAME_ARTICLE_AS_OPENER, NEW_ARTICLE, REVERSES_SOURCE,
    SKIPS_SENTENCES, SEEN_WORDS, SEEN_COMMON_WORDS, SEEN_BIGRAMS, SEEN_CONCEPTS, NEW_CONCEPTS, OPENER_SIMILARITY,
    PREVIOUS_SIMILARITY, MAX_SIMILARITY, PREDECESSOR_SIMILARITY, LEAD_SIMILARITY, DAY_GAP, DAY_BEFORE_PREVIOUS,
    DAY_BEFORE_OPENER, TIME_OF_OTHER_DAY, TIME_OF_OTHER_WEEK, CONFLICTING_FIGURE, LEAD_OF_SAME_DAY, STEP_INDEX,
) = range(26)  # fmt: skip
STEP_FEATURE_COUNT = 26


class CandidateTables(NamedTuple):
    """Arrays indexed by candidate, or by two candidates, unless a comment states otherwise."""

    inputs: FloatArray  # by (candidate, feature): what the networks read of the candidate alone
    lengths: IntArray
    articles: IntArray
    positions: IntArray
    days: IntArray  # 0 if undated
    first_candidates: IntArray  # of the same article
    has_relative_time: BoolArray  # a weekday, "yesterday" or a period such as "last week"
    similarities: FloatArray
    has_conflicting_figures: BoolArray
    anaphor_words: IntArray  # ragged, with `anaphor_offsets`: a concept, or -1 for a word that no candidate prints
    anaphor_hazards: FloatArray
    anaphor_offsets: IntArray
    concepts: IntArray  # ragged, with `concept_offsets`
    concept_offsets: IntArray
    concept_probabilities: FloatArray  # by concept, like `concept_kinds`
    concept_kinds: IntArray


STOP_WORD, NAME, COMMON_WORD, BIGRAM = range(4)  # the values of `concept_kinds`


@kernel
def compute_step_features(tables: CandidateTables, prefix: IntArray) -> FloatArray:
    """Return the step features, indexed by (candidate, feature), of appending each candidate to `prefix`."""
    features = np.zeros((len(tables.lengths), STEP_FEATURE_COUNT), np.float32)
    concept_marks = np.zeros(len(tables.concept_kinds) + 1, np.int32)
    mark_concepts(tables, prefix, concept_marks, 1)
    for candidate in range(len(features)):
        fill_step_features(tables, prefix, concept_marks, 1, candidate, features[candidate])
    return features


@no_alloc_kernel
def mark_concepts(tables: CandidateTables, prefix: IntArray, concept_marks: IntArray, mark: int) -> None:
    """Set `concept_marks`, which has one extra element, to `mark` for the concepts of the candidates `prefix`."""
    for candidate in prefix:
        for i in range(tables.concept_offsets[candidate], tables.concept_offsets[candidate + 1]):
            concept_marks[tables.concepts[i]] = mark


@no_alloc_kernel
def fill_step_features(
    tables: CandidateTables, prefix: IntArray, concept_marks: IntArray, mark: int, candidate: int, features: FloatArray
) -> None:
    """Write to `features` those of appending `candidate` to the non-empty `prefix`, marked by `mark_concepts`."""
    for i in range(STEP_FEATURE_COUNT):
        features[i] = 0
    article, position, day = tables.articles[candidate], tables.positions[candidate], tables.days[candidate]
    previous, opener = prefix[-1], prefix[0]
    is_same_article = tables.articles[previous] == article
    continues = is_same_article and position == tables.positions[previous] + 1
    context, hazard = PREDECESSOR if continues else SAME_ARTICLE if is_same_article else OTHER_ARTICLE, 0.0
    for i in range(tables.anaphor_offsets[candidate], tables.anaphor_offsets[candidate + 1]):
        hazard += tables.anaphor_hazards[i, context, np.int64(concept_marks[tables.anaphor_words[i]] == mark)]
    features[HAZARD_ROOT], features[HAZARD] = np.sqrt(np.sqrt(hazard)), hazard / (1 + hazard)
    features[CONTINUES], features[SAME_ARTICLE_AS_PREVIOUS] = continues, is_same_article
    features[SAME_ARTICLE_AS_OPENER], features[NEW_ARTICLE] = tables.articles[opener] == article, 1
    if is_same_article and position > tables.positions[previous]:
        features[SKIPS_SENTENCES] = 1 - 1 / (position - tables.positions[previous])

    lead = tables.first_candidates[candidate]
    has_predecessor = candidate > lead and tables.positions[candidate - 1] == position - 1
    for other in prefix:
        if tables.articles[other] == article:
            features[NEW_ARTICLE] = 0
            features[REVERSES_SOURCE] = max(features[REVERSES_SOURCE], tables.positions[other] > position)
        similarities = tables.similarities[other]
        features[MAX_SIMILARITY] = max(features[MAX_SIMILARITY], similarities[candidate])
        features[LEAD_SIMILARITY] = max(features[LEAD_SIMILARITY], similarities[lead])
        if has_predecessor:
            features[PREDECESSOR_SIMILARITY] = max(features[PREDECESSOR_SIMILARITY], similarities[candidate - 1])
        if tables.has_conflicting_figures[other, candidate]:
            features[CONFLICTING_FIGURE] = 1
        gap = abs(day - tables.days[other]) if day and tables.days[other] else 0
        if gap and tables.has_relative_time[candidate]:
            features[TIME_OF_OTHER_WEEK if gap > 4 else TIME_OF_OTHER_DAY] = 1
    features[OPENER_SIMILARITY] = tables.similarities[opener, candidate]
    features[PREVIOUS_SIMILARITY] = tables.similarities[previous, candidate]

    word_count = common_count = seen_words = seen_common = seen_bigrams = 0
    total_weight, seen_weight = 1e-9, 0.0
    for i in range(tables.concept_offsets[candidate], tables.concept_offsets[candidate + 1]):
        concept = tables.concepts[i]
        kind, is_seen = tables.concept_kinds[concept], concept_marks[concept] == mark
        is_word, is_common = (kind == NAME) | (kind == COMMON_WORD), kind == COMMON_WORD
        word_count, seen_words = word_count + is_word, seen_words + (is_word & is_seen)
        common_count, seen_common = common_count + is_common, seen_common + (is_common & is_seen)
        seen_bigrams += (kind == BIGRAM) & is_seen
        weight = tables.concept_probabilities[concept] * (kind != STOP_WORD)
        total_weight, seen_weight = total_weight + weight, seen_weight + weight * is_seen
    features[SEEN_WORDS], features[SEEN_COMMON_WORDS] = (
        seen_words / max(word_count, 1),
        seen_common / (common_count + 2),
    )
    features[SEEN_BIGRAMS], features[SEEN_CONCEPTS] = min(seen_bigrams, 8) / 4, seen_weight / total_weight
    features[NEW_CONCEPTS] = np.sqrt(max(total_weight - seen_weight, 0))

    if day and tables.days[opener]:
        features[DAY_GAP] = 1 - 1 / (1 + abs(day - tables.days[opener]) / 3)
        features[DAY_BEFORE_OPENER] = day < tables.days[opener]
    features[LEAD_OF_SAME_DAY] = position == 0 and not features[DAY_GAP]
    features[DAY_BEFORE_PREVIOUS], features[STEP_INDEX] = 0 < day < tables.days[previous], min(len(prefix), 4) / 4
