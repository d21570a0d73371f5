"""The concepts of the candidates, which are their words and bigrams, and the model's features for each.

The input columns are: FEATURE_COUNT that every cluster has, in any language and with no title, date or query; then the
update features; then the English priors. Either of the last two blocks is 0 where it does not apply.
"""

from typing import NamedTuple

import numpy as np

from nutgraf.methods.learned import priors
from nutgraf.methods.learned.candidates import CandidateSet
from nutgraf.methods.learned.concept_aggregates import (
    AGGREGATE_COUNT,
    ARTICLE_FRACTION,
    OccurrenceTables,
    aggregate_features,
    build_occurrence_tables,
)
from nutgraf.methods.learned.sentence_features import SentenceFeatures
from nutgraf.methods.learned.update_features import UPDATE_AGGREGATE_COUNT, compute_update_aggregates
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster
from nutgraf.text.novelty import compute_novelty
from nutgraf.text.tokens import ByteArray

_TAG_CLASSES = ["9", "a", "t", "op", "Au", "&", "k", "XF", "V", "g", "S", "!", "Dm", "M", "hHiI", "R", "Ple", "Z"]
_CLASS_BY_TAG = np.full(128, len(_TAG_CLASSES))
for _tag_class, _tags in enumerate(_TAG_CLASSES):
    _CLASS_BY_TAG[list(_tags.encode())] = _tag_class
_BUCKET_COUNT = 2**13
WORD_FEATURE_COUNT = AGGREGATE_COUNT + len(_TAG_CLASSES) + 3
FEATURE_COUNT = AGGREGATE_COUNT + 2 * WORD_FEATURE_COUNT + 9
PRIOR_OFFSET = FEATURE_COUNT + 3 * UPDATE_AGGREGATE_COUNT + 1
INPUT_COUNT = PRIOR_OFFSET + 3 * priors.PRIOR_COUNT + 1
FIXED_POINT_SCALE = 128  # features are integers in units of 1 / FIXED_POINT_SCALE; see `Model`


class Concepts(NamedTuple):
    """The concepts of a candidate set. Concept ids number its distinct words first, then its bigrams."""

    candidate_concepts: RaggedArray  # by candidate: its distinct concept ids
    terms: IntArray  # by word: its term id in the cluster
    first_word_ids: IntArray  # by bigram, like `second_word_ids`
    second_word_ids: IntArray
    word_features: FloatArray  # indexed by (word, feature)
    bigram_features: FloatArray  # indexed by (bigram, aggregate column)
    cluster_features: FloatArray  # the same for every concept
    update_features: FloatArray | None  # indexed by (concept, feature); None unless the cluster has previous articles

    def build_inputs(self) -> FloatArray:
        """Return the fixed-point model input: a row of FEATURE_COUNT features per concept.

        A row has the concept's aggregates, the features of its two words (for a word, its own twice), the cluster
        features and a bigram flag. In an update, the update features follow.
        """
        inputs = _assemble_inputs(
            self.word_features, self.bigram_features, self.first_word_ids, self.second_word_ids, self.cluster_features
        )
        return inputs if self.update_features is None else np.hstack((inputs, quantize_features(self.update_features)))

    def build_inputs_with_priors(self, cluster: Cluster) -> FloatArray:
        """Return `build_inputs()` extended to INPUT_COUNT columns, with the priors if `cluster` is English."""
        inputs = self.build_inputs()
        extended = np.zeros((len(inputs), INPUT_COUNT), np.float32)
        extended[:, : inputs.shape[1]] = inputs
        if cluster.language.code == "en":
            keys, word_ids = cluster.term_keys[self.terms], (self.first_word_ids, self.second_word_ids)
            bigram_priors = priors.look_up_priors(priors.hash_bigrams(keys[word_ids[0]], keys[word_ids[1]]))
            block = _assemble_block(priors.look_up_priors(keys), bigram_priors, *word_ids)
            extended[:, PRIOR_OFFSET:] = quantize_features(block)
        return extended


def extract_concept_features(
    cluster: Cluster, sentence_features: SentenceFeatures, candidates: CandidateSet, word_budget: int
) -> Concepts:
    """Return the words and bigrams of `candidates`, with their features in `cluster`.

    `sentence_features` belongs to `cluster`, and `word_budget` is one of the cluster features.
    """
    tables = build_occurrence_tables(cluster, sentence_features)
    word_ids, terms, word_id_by_term = _number_words(candidates.terms.values, len(cluster.is_stop_term))
    stream = word_id_by_term.take(cluster.titles.values)  # every word of the articles, then of the titles
    bigram_ids, first_word_ids, second_word_ids, stream_bigram_ids = _factorize_bigrams(
        word_ids, candidates.terms.offsets, stream, tables.offsets
    )
    bigram_aggregates = aggregate_features(stream_bigram_ids, len(first_word_ids), tables)
    word_features = _extend_word_features(
        aggregate_features(stream, len(terms), tables), terms, cluster.term_types, cluster.lexicon_entries.tags,
        cluster.is_stop_term, sentence_features.query_term_weights,
    )  # fmt: skip

    update_features = None
    if cluster.previous is not None:
        previous_terms, previous_offsets = cluster.get_cached(compute_novelty).previous_terms
        previous_stream = np.where(previous_terms < 0, np.int32(-1), word_id_by_term.take(previous_terms))
        previous_bigram_ids = _factorize_bigrams(word_ids, candidates.terms.offsets, previous_stream, previous_offsets)[
            3
        ]
        update_features = _assemble_block(
            compute_update_aggregates(cluster, stream, previous_stream, len(terms)),
            compute_update_aggregates(cluster, stream_bigram_ids, previous_bigram_ids, len(first_word_ids)),
            first_word_ids,
            second_word_ids,
        )

    return Concepts(
        RaggedArray(*_list_candidate_concepts(word_ids, bigram_ids, candidates.terms.offsets, len(terms))),
        terms,
        first_word_ids,
        second_word_ids,
        word_features,
        bigram_aggregates,
        _compute_cluster_features(tables, sentence_features, word_features, bigram_aggregates, word_budget),
        update_features,
    )


@kernel
def _number_words(terms: IntArray, term_count: int) -> tuple[IntArray, IntArray, IntArray]:
    """Return the word id of each of `terms`, each word's term, and for each of `term_count` terms its word or -1."""
    word_ids, word_terms = np.empty(len(terms), np.int32), np.empty(len(terms), np.int32)
    word_by_term, word_count = np.full(term_count, -1, np.int32), 0
    for i, term in enumerate(terms):
        if word_by_term[term] < 0:
            word_by_term[term], word_terms[word_count] = word_count, term
            word_count += 1
        word_ids[i] = word_by_term[term]
    return word_ids, word_terms[:word_count], word_by_term


@kernel
def _list_candidate_concepts(
    word_ids: IntArray, bigram_ids: IntArray, offsets: IntArray, word_count: int
) -> tuple[IntArray, IntArray]:
    """Return the arrays of `Concepts.candidate_concepts`: each word of a row, then the bigram that it ends, once."""
    concepts, concept_offsets = np.empty(2 * len(word_ids) + 1, np.int32), np.zeros(len(offsets), np.int64)
    last_rows, count = np.full(word_count + len(word_ids), -1, np.int32), 0
    for row in range(len(offsets) - 1):
        for i in range(offsets[row], offsets[row + 1]):
            for concept in (np.int64(word_ids[i]), word_count + bigram_ids[i] if bigram_ids[i] >= 0 else word_ids[i]):
                concepts[count] = concept
                count, last_rows[concept] = count + (last_rows[concept] != row), row
        concept_offsets[row + 1] = count
    return concepts[:count], concept_offsets


@kernel
def _extend_word_features(
    aggregates: FloatArray,
    terms: IntArray,
    term_types: IntArray,
    type_tags: ByteArray,
    is_stop_term: BoolArray,
    query_term_weights: FloatArray,
) -> FloatArray:
    """Return the `aggregates` of the words `terms`, then a one-hot tag class, a stop flag and two query features."""
    features = np.zeros((len(terms), WORD_FEATURE_COUNT), np.float32)
    for word, term in enumerate(terms):
        for column in range(AGGREGATE_COUNT):
            features[word, column] = aggregates[word, column]
        features[word, AGGREGATE_COUNT + _CLASS_BY_TAG[type_tags[term_types[term]]]] = 1  # no class: overwritten below
        features[word, -3], features[word, -2] = is_stop_term[term], query_term_weights[term] > 0
        features[word, -1] = np.sqrt(query_term_weights[term])
    return features


@kernel
def _compute_cluster_features(
    tables: OccurrenceTables,
    features: SentenceFeatures,
    word_features: FloatArray,
    bigram_features: FloatArray,
    word_budget: int,
) -> FloatArray:
    """Return `Concepts.cluster_features` for a summary of `word_budget` words."""
    first_day = last_day = features.days[-1]
    for day in features.days:
        first_day = min(first_day, day) if day else first_day
    result = np.empty(8, np.float32)
    result[0] = np.log(min(max(word_budget, 30), 300) / 100)
    result[1], result[2] = np.log(min(tables.report_count, 25)) / 2, 1 / tables.report_count
    result[3] = np.log(min(max(features.is_body_text.sum() / len(features.days), 5), 80) / 25)
    result[4], result[5] = tables.title_fractions.sum() > 0, word_features[:, -1].sum() > 0
    result[6] = np.log1p(min(last_day - first_day, 1000)) / 5
    fraction_sum = 0.0
    for bigram in range(len(bigram_features)):
        fraction_sum += bigram_features[bigram, ARTICLE_FRACTION]
    result[7] = 2 * fraction_sum / max(len(bigram_features), 1)
    return result


def _assemble_block(
    word_aggregates: FloatArray, bigram_aggregates: FloatArray, first_word_ids: IntArray, second_word_ids: IntArray
) -> FloatArray:
    """Return a row per concept with its own aggregates, those of its two words, and a 1 that marks the block."""
    word_rows = np.tile(word_aggregates, 3)
    bigram_rows = np.hstack((bigram_aggregates, word_aggregates[first_word_ids], word_aggregates[second_word_ids]))
    return np.pad(np.vstack((word_rows, bigram_rows)), ((0, 0), (0, 1)), constant_values=1)


@kernel
def _factorize_bigrams(
    word_ids: IntArray, word_offsets: IntArray, stream: IntArray, offsets: IntArray
) -> tuple[IntArray, IntArray, IntArray, IntArray]:
    """Assign ids to the bigrams within the rows of (`word_ids`, `word_offsets`), using a chained hash table.

    Return the id of the bigram that ends at each index of `word_ids`, the first and the second word of each bigram, and
    the id of the bigram that ends at each index of `stream`, whose rows `offsets` delimits. -1 means no bigram.
    """
    bucket_heads, next_in_bucket = np.full(_BUCKET_COUNT, -1, np.int32), np.empty(len(word_ids), np.int32)
    first_word_ids, second_word_ids = np.empty(len(word_ids), np.int32), np.empty(len(word_ids), np.int32)
    bigram_ids, stream_bigram_ids = np.full(len(word_ids), -1, np.int32), np.full(len(stream), -1, np.int32)
    bigram_count = 0
    for ids, row_offsets, output_ids, can_insert in (
        (word_ids, word_offsets, bigram_ids, True),
        (stream, offsets, stream_bigram_ids, False),
    ):
        for row in range(len(row_offsets) - 1):
            for i in range(row_offsets[row] + 1, row_offsets[row + 1]):
                if ids[i] < 0 or ids[i - 1] < 0:
                    continue
                bucket = (613 * ids[i - 1] + ids[i]) & (_BUCKET_COUNT - 1)
                bigram = bucket_heads[bucket]
                while bigram >= 0 and (first_word_ids[bigram] != ids[i - 1] or second_word_ids[bigram] != ids[i]):
                    bigram = next_in_bucket[bigram]
                if bigram < 0 and can_insert:
                    (
                        bigram,
                        first_word_ids[bigram_count],
                        second_word_ids[bigram_count],
                        next_in_bucket[bigram_count],
                    ) = bigram_count, ids[i - 1], ids[i], bucket_heads[bucket]
                    bucket_heads[bucket] = bigram_count
                    bigram_count += 1
                output_ids[i] = bigram
    return bigram_ids, first_word_ids[:bigram_count], second_word_ids[:bigram_count], stream_bigram_ids


@kernel
def _assemble_inputs(
    word_features: FloatArray,
    bigram_features: FloatArray,
    first_word_ids: IntArray,
    second_word_ids: IntArray,
    cluster_features: FloatArray,
) -> FloatArray:
    """Return the matrix of `Concepts.build_inputs` from the `Concepts` fields of the same names."""
    word_features, bigram_features, cluster_features = (
        quantize_features(word_features),
        quantize_features(bigram_features),
        quantize_features(cluster_features.reshape(1, -1))[0],
    )
    inputs = np.empty((len(word_features) + len(bigram_features), FEATURE_COUNT), np.float32)
    for concept in range(len(inputs)):
        row, bigram = inputs[concept], concept - len(word_features)
        aggregates = word_features[concept] if bigram < 0 else bigram_features[bigram]
        left = word_features[concept if bigram < 0 else first_word_ids[bigram]]
        right = word_features[concept if bigram < 0 else second_word_ids[bigram]]
        for column in range(AGGREGATE_COUNT):
            row[column] = aggregates[column]
        for column in range(WORD_FEATURE_COUNT):
            row[AGGREGATE_COUNT + column] = left[column]
        for column in range(WORD_FEATURE_COUNT):
            row[AGGREGATE_COUNT + WORD_FEATURE_COUNT + column] = right[column]
        for column in range(len(cluster_features)):
            row[AGGREGATE_COUNT + 2 * WORD_FEATURE_COUNT + column] = cluster_features[column]
        row[FEATURE_COUNT - 1] = FIXED_POINT_SCALE * (bigram >= 0)
    return inputs


@kernel
def quantize_features(table: FloatArray) -> FloatArray:
    """Return the 2-D `table` capped at 4, multiplied by FIXED_POINT_SCALE and rounded to integers, as float32."""
    rounded = np.empty(table.shape, np.float32)
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            rounded[row, column] = np.rint(min(table[row, column], np.float32(4)) * np.float32(FIXED_POINT_SCALE))
    return rounded
