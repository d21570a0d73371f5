"""What the networks read of each candidate alone. A change to a column needs a retrained model."""

import numpy as np

from nutgraf.discourse import lexical_model
from nutgraf.discourse.anaphora import OTHER_ARTICLE, START, Anaphors
from nutgraf.discourse.context_dependence import is_context_dependent
from nutgraf.discourse.figures import find_figure_conflicts
from nutgraf.embeddings.encoders import select_encoder
from nutgraf.methods.composition.steps import BIGRAM, COMMON_WORD, NAME, STOP_WORD, CandidateTables
from nutgraf.methods.composition.token_counts import (
    FUTURE_COUNT,
    PERIOD_COUNT,
    QUOTED_FRACTION,
    RELATIVE_DAY_COUNT,
    TOKEN_COLUMN_COUNT,
    WEEKDAY_COUNT,
    count_tokens,
)
from nutgraf.methods.learned.concept_aggregates import TITLES
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.methods.learned.sentence_features import SentenceFeatures
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.text.surface_features import SurfaceFeatures
from nutgraf.text.tokens import ByteArray

# The first columns of `CandidateTables.inputs`.
HAS_STALE_FIGURE, HAS_MISLEADING_DAY, LATER_ARTICLE_FRACTION, _IS_CONTEXT_DEPENDENT = range(4)
_CONTEXT_OFFSET, _CONTEXT_COLUMN_COUNT, _CONTENT_COLUMN_COUNT = 4, 29, 6
_CONTENT_OFFSET = _CONTEXT_OFFSET + _CONTEXT_COLUMN_COUNT  # each value, less its maximum, and two article means
_LEXICAL_OFFSET = _CONTENT_OFFSET + 2 * _CONTENT_COLUMN_COUNT + 2  # each score, and its article mean
_TOKEN_OFFSET = _LEXICAL_OFFSET + 2 * lexical_model.OUTPUT_COUNT
INPUT_COUNT = _TOKEN_OFFSET + TOKEN_COLUMN_COUNT
_NAME_TAG = ord("N")


def build_tables(
    prepared: PreparedCluster,
    probabilities: FloatArray,
    vectors: str | None,
    lexical_scores: FloatArray,
    anaphors: Anaphors,
) -> CandidateTables:
    """Return the search's input for the candidates of `prepared`, which have `lexical_scores` and `anaphors`.

    `probabilities` is the concept model's output, and `vectors` the optional path of word vectors.
    """
    cluster, features, candidates, concepts = prepared
    sentences = candidates.sentences
    articles, positions = cluster.article[sentences], features.position[sentences]
    days = features.days[articles]
    encoder = cluster.get_cached(select_encoder, vectors)
    embeddings = encoder.encode_sentences(cluster, sentences)
    similarities = embeddings @ embeddings.T
    similarities *= 0.7 / encoder.paraphrase_threshold  # so that the threshold is the same for every encoder
    figures = find_figure_conflicts(cluster, sentences, days, positions)
    anaphor_words, concept_kinds = _index_concepts(
        concepts.terms, len(probabilities), anaphors.terms, cluster.is_stop_term, cluster.term_types,
        cluster.lexicon_entries.tags,
    )  # fmt: skip
    tables = CandidateTables(
        np.zeros((len(sentences), INPUT_COUNT), np.float32), candidates.lengths, articles, positions, days,
        articles.searchsorted(articles), np.empty(len(sentences), np.bool_), similarities, figures.disagrees,
        anaphor_words, anaphors.hazards, anaphors.offsets, *concepts.candidate_concepts, probabilities, concept_kinds,
    )  # fmt: skip
    token_counts = count_tokens(cluster, candidates)
    _fill_inputs(
        tables, sentences, features, cluster.surface, cluster.position, concepts.word_features, lexical_scores,
        token_counts, figures.is_stale,
    )  # fmt: skip
    if not lexical_scores.any():  # outside English, word classes are partial or absent, and rules stand in for wording
        tables.inputs[:, _TOKEN_OFFSET : _TOKEN_OFFSET + QUOTED_FRACTION] = 0
        tables.inputs[:, _IS_CONTEXT_DEPENDENT] = [is_context_dependent(cluster, index) for index in sentences.tolist()]
    return tables


@kernel
def _index_concepts(
    word_terms: IntArray,
    concept_count: int,
    anaphor_terms: IntArray,
    is_stop_term: BoolArray,
    term_types: IntArray,
    type_tags: ByteArray,
) -> tuple[IntArray, IntArray]:
    """Return `anaphor_words` and `concept_kinds` of CandidateTables. The first concepts are the words `word_terms`."""
    word_by_term, kinds = np.full(len(is_stop_term), -1, np.int32), np.full(concept_count, BIGRAM, np.int8)
    for word, term in enumerate(word_terms):
        word_by_term[term] = word
        is_name = type_tags[term_types[term]] == _NAME_TAG
        kinds[word] = STOP_WORD if is_stop_term[term] else NAME if is_name else COMMON_WORD
    anaphor_words = np.empty(len(anaphor_terms), np.int32)
    for i, term in enumerate(anaphor_terms):
        anaphor_words[i] = word_by_term[term]
    return anaphor_words, kinds


@kernel
def _fill_inputs(
    tables: CandidateTables,
    sentences: IntArray,
    features: SentenceFeatures,
    surface: SurfaceFeatures,
    source_positions: IntArray,
    word_features: FloatArray,
    lexical_scores: FloatArray,
    token_counts: FloatArray,
    has_stale_figure: BoolArray,
) -> None:
    """Write `tables.inputs` and `tables.has_relative_time` for the candidates, which are the cluster's `sentences`.

    `source_positions` is indexed by sentence, `word_features` by word, and the last three arrays by candidate.
    """
    article_days, first_day = features.days, features.days[-1]
    for day in article_days:
        first_day = min(first_day, day) if day else first_day
    for row, sentence in enumerate(sentences):
        inputs, counts, day, position = tables.inputs[row], token_counts[row], tables.days[row], tables.positions[row]
        age, length = article_days[-1] - day if day else 0, tables.lengths[row]
        tables.has_relative_time[row] = counts[WEEKDAY_COUNT] + counts[RELATIVE_DAY_COUNT] + counts[PERIOD_COUNT] > 0
        inputs[HAS_STALE_FIGURE], inputs[HAS_MISLEADING_DAY] = (
            has_stale_figure[row],
            age and counts[RELATIVE_DAY_COUNT] > 0,
        )
        if age:
            inputs[LATER_ARTICLE_FRACTION] = 1 - np.searchsorted(article_days, day + 1) / len(article_days)
        start_hazard = other_hazard = 0.0
        for i in range(tables.anaphor_offsets[row], tables.anaphor_offsets[row + 1]):
            start_hazard += tables.anaphor_hazards[i, START, 0]
            other_hazard += tables.anaphor_hazards[i, OTHER_ARTICLE, 0]
        earlier_similarity = later_similarity = 0.0  # to the leads of other days
        for other in range(len(sentences)):
            if day and tables.positions[other] == 0 and tables.days[other] > day:
                later_similarity = max(later_similarity, tables.similarities[row, other])
            elif tables.positions[other] == 0 and 0 < tables.days[other] < day:
                earlier_similarity = max(earlier_similarity, tables.similarities[row, other])
        is_source_start, lead = source_positions[sentence] == 0, tables.first_candidates[row]
        has_predecessor = row > lead and tables.positions[row - 1] == position - 1
        paragraph, last = surface.paragraphs[sentence], len(source_positions) - 1
        following = min(sentence + 1, last)
        context = (
            1.0 * (position == 0),
            1.0 * (position == 1),
            1 / np.sqrt(1.0 + position),
            1.0 * is_source_start,
            np.log(length / 25),
            1.0 * (length < 12),
            min(max(length - 40, 0) / 20, 2),
            1.0 * surface.is_run_on[sentence],
            1.0 * (is_source_start or paragraph != surface.paragraphs[sentence - 1]),
            1.0 * (not is_source_start and not features.is_body_text[sentence - 1]),
            1.0 * (surface.paragraphs[following] == paragraph and not features.is_body_text[following]),
            np.log(1.0 + min(age, 400)) / 3,
            1.0 * (age > 0),
            1.0 * (age > 0 and counts[FUTURE_COUNT] > 0),
            1.0 * (age > 5 and counts[WEEKDAY_COUNT] > 0),
            1.0 * (day == 0),
            features.article_weights[tables.articles[row]],
            np.log(1.0 + min(article_days[-1] - first_day, 400)) / 3,
            np.log(1.0 * min(len(article_days), 12)) / 2,
            np.sqrt(np.sqrt(start_hazard)),
            start_hazard / (1 + start_hazard),
            np.sqrt(np.sqrt(other_hazard)),
            1.0 * has_predecessor,
            1.0 * has_predecessor * tables.similarities[row, max(row - 1, 0)],
            1.0 * (row > lead) * tables.similarities[row, lead],
            1.0 * (lexical_scores[row, 0] != 0),
            1.0 * (len(article_days) == 1),
            1.0 * earlier_similarity,
            1.0 * later_similarity,
        )
        for column in range(_CONTEXT_COLUMN_COUNT):
            inputs[_CONTEXT_OFFSET + column] = context[column]
        for column in range(lexical_scores.shape[1]):
            inputs[_LEXICAL_OFFSET + column] = lexical_scores[row, column] / 2
        for column in range(TOKEN_COLUMN_COUNT):
            inputs[_TOKEN_OFFSET + column] = np.sqrt(min(counts[column], 9))
    _fill_content_columns(tables, sentences, features, word_features)
    for column in range(_LEXICAL_OFFSET, _LEXICAL_OFFSET + lexical_scores.shape[1]):
        _average_by_article(tables, column, column + lexical_scores.shape[1], 0.0)


@no_alloc_kernel
def _fill_content_columns(
    tables: CandidateTables, sentences: IntArray, features: SentenceFeatures, word_features: FloatArray
) -> None:
    """Write the columns of `tables.inputs` that measure how central each candidate is; see `_fill_inputs`."""
    inputs, first = tables.inputs, _CONTENT_OFFSET
    title_total = 1e-9
    for word in range(len(word_features)):
        title_total += word_features[word, TITLES] ** 2 * (tables.concept_kinds[word] != STOP_WORD)
    for row, sentence in enumerate(sentences):
        lead_similarity, weight_sum, title_sum, score = 0.0, 1e-9, 0.0, 0.0
        for other in range(len(sentences)):
            weight = features.article_weights[tables.articles[other]] / (1.0 + tables.positions[other]) ** 2
            lead_similarity, weight_sum = (
                lead_similarity + weight * tables.similarities[row, other],
                weight_sum + weight,
            )
        for concept in tables.concepts[tables.concept_offsets[row] : tables.concept_offsets[row + 1]]:
            score += tables.concept_probabilities[concept]
            if tables.concept_kinds[concept] in (NAME, COMMON_WORD):
                title_sum += word_features[concept, TITLES] ** 2
        inputs[row, first], inputs[row, first + 1] = lead_similarity / weight_sum, title_sum / title_total
        inputs[row, first + 2], inputs[row, first + 3] = min(score / 15, 2), min(score / (tables.lengths[row] + 5), 2)
        inputs[row, first + 4] = features.centrality[sentence]
        inputs[row, first + 5] = features.bigram_centrality[sentence]
    means = first + 2 * _CONTENT_COLUMN_COUNT
    for source, target in ((first, means), (first + 3, means + 1)):
        _average_by_article(tables, source, target, 1.0)
        _subtract_maximum(inputs, target, target)
    for column in range(first, first + _CONTENT_COLUMN_COUNT):
        _subtract_maximum(inputs, column, column + _CONTENT_COLUMN_COUNT)


@no_alloc_kernel
def _subtract_maximum(inputs: FloatArray, source: int, target: int) -> None:
    """Write column `source` of `inputs`, less its maximum, to column `target`."""
    maximum = inputs[0, source]
    for row in range(len(inputs)):
        maximum = max(maximum, inputs[row, source])
    for row in range(len(inputs)):
        inputs[row, target] = inputs[row, source] - maximum


@no_alloc_kernel
def _average_by_article(tables: CandidateTables, source: int, target: int, decay: float) -> None:
    """Write the mean of column `source` of `tables.inputs` over each article to column `target`.

    A candidate's weight is 1 / (1 + `decay` * its position).
    """
    total = weight_sum = 0.0
    for row in range(len(tables.inputs)):
        weight = 1 / (1 + decay * tables.positions[row])
        total, weight_sum = total + weight * tables.inputs[row, source], weight_sum + weight
        if row + 1 == len(tables.inputs) or tables.articles[row + 1] != tables.articles[row]:
            for other in range(tables.first_candidates[row], row + 1):
                tables.inputs[other, target] = total / weight_sum
            total = weight_sum = 0.0
