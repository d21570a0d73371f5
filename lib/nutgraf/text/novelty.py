"""How much of each sentence of a cluster is new to a reader of `Cluster.previous`."""

from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray, factorize_keys
from nutgraf.numeric.kernels import kernel, no_alloc_kernel
from nutgraf.text import lexicon
from nutgraf.text.cluster import Cluster

MIN_NOVELTY = 0.3  # a sentence with a lower score only repeats the previous articles
_CHANGED_FACT_NOVELTY = 0.8  # the minimum score of a sentence with a changed fact
_ADDED_FIGURE_NOVELTY = 0.45  # the same for a new figure that replaces none
_MAX_TERM_WEIGHT = 4
_MAX_POSTINGS = 256  # previous sentences searched per term, the latest first; this keeps the search linear
_FIGURE_CONTEXT_TERMS = 3  # a figure is known if a previous sentence has it among this many shared terms
_MIN_RESTATED_FRACTION = 0.75  # of the terms of both sentences, for one to be the negation of the other
_MIN_REVISED_FRACTION = 0.5  # of the terms of a sentence, for its figure to revise that of a previous one


class Novelty(NamedTuple):
    """The comparison of a cluster with its previous articles."""

    previous_terms: RaggedArray  # by previous sentence: the cluster's id of each word's term, or -1 if it has none
    scores: FloatArray  # by sentence: from 0, for a repeat, to 1
    has_changed_fact: BoolArray  # by sentence: it revises a figure, reverses a negation or leads on a first death


def compute_novelty(cluster: Cluster) -> Novelty:
    """Return the novelty of each sentence of `cluster`, whose `previous` is not None.

    A score is the mean of three weighted fractions of the sentence's content terms: those absent from the most similar
    previous sentence, from the two most similar, and from all. A changed fact or an added figure sets a minimum score.
    A sentence scores 0 if it has the same stems as a previous one, or changes a fact of an article with a later date.
    """
    previous, term_count = cluster.previous, len(cluster.term_keys)
    assert previous is not None
    term_ids = factorize_keys(np.concatenate((cluster.term_keys, previous.term_keys)))[0][term_count:]
    previous_terms = RaggedArray(term_ids.take(previous.terms.values), previous.terms.offsets)
    is_content, is_figure = np.zeros((2, term_count + len(term_ids)), np.bool_)
    for source, ids in ((previous, term_ids), (cluster, np.arange(term_count))):
        is_content[ids] = ~source.is_stop_term
        is_figure[ids] = mark_figures(source)
    rows = cluster.terms.select_distinct(np.arange(len(cluster)), is_content)
    previous_rows = previous_terms.select_distinct(np.arange(len(previous)), is_content)
    posting_counts = np.bincount(previous_rows.values, minlength=len(is_content))
    postings = previous_rows.get_row_indices()[previous_rows.values.argsort(kind="stable")]
    # An unseen term that the new articles or their titles repeat is news; one that occurs once may be a synonym.
    frequencies = np.bincount(cluster.titles.values, minlength=term_count)
    weights = np.where(posting_counts[:term_count], 1, np.minimum(frequencies, _MAX_TERM_WEIGHT)).astype(np.float64)
    scores, has_changed_fact = _score_sentences(
        *rows,
        *previous_rows,
        postings,
        np.concatenate(([0], posting_counts.cumsum())),
        weights,
        is_figure,
        _find_sentences_with(cluster, cluster.language.negation_words),
        _find_sentences_with(previous, cluster.language.negation_words),
        _get_sentence_days(cluster),
        _get_sentence_days(previous),
    )
    if not _find_sentences_with(previous, cluster.language.death_words).any():
        reports_death = _find_sentences_with(cluster, cluster.language.death_words) & (cluster.body_position == 0)
        has_changed_fact |= reports_death
        scores = np.maximum(scores, _CHANGED_FACT_NOVELTY * reports_death)
    scores[np.isin(cluster.sentence_hashes, previous.sentence_hashes)] = 0
    shared_terms = np.where(previous_terms.values < term_count, previous_terms.values, -1)
    return Novelty(RaggedArray(shared_terms, previous_terms.offsets), scores, has_changed_fact)


def mark_figures(cluster: Cluster) -> BoolArray:
    """Return a mask, indexed by term of `cluster`, of the numbers in digits or in words."""
    has_digit = cluster.lexicon_entries.flags[cluster.term_types] & lexicon.DIGIT != 0
    return has_digit | mark_terms(cluster, cluster.language.number_words)


def mark_terms(cluster: Cluster, words: str) -> BoolArray:
    """Return a mask, indexed by term of `cluster`, of the terms of the space-separated `words`."""
    return np.isin(np.arange(len(cluster.term_keys)), cluster.look_up_terms(words) if words else [])


def _find_sentences_with(cluster: Cluster, words: str) -> BoolArray:
    """Return a mask, indexed by sentence of `cluster`, of those that contain one of the space-separated `words`."""
    return cluster.terms.sum_weights(mark_terms(cluster, words)) > 0


def _get_sentence_days(cluster: Cluster) -> FloatArray:
    """Return, by sentence of `cluster`, the date of its article in days since 1970, or NaN if it is undated."""
    dates = np.array([article.date for article in cluster.articles], "datetime64[D]")
    return ((dates - np.datetime64(0, "D")) / np.timedelta64(1, "D"))[cluster.article]


@kernel
def _score_sentences(
    terms: IntArray,
    offsets: IntArray,
    previous_terms: IntArray,
    previous_offsets: IntArray,
    postings: IntArray,
    posting_offsets: IntArray,
    weights: FloatArray,
    is_figure: BoolArray,
    is_negated: BoolArray,
    is_previous_negated: BoolArray,
    days: FloatArray,
    previous_days: FloatArray,
) -> tuple[FloatArray, BoolArray]:
    """Return the novelty score of each row of (`terms`, `offsets`), and whether it has a changed fact.

    These rows and those of (`previous_terms`, `previous_offsets`) hold distinct content terms. (`postings`,
    `posting_offsets`) lists the previous rows of each term. `weights` and `is_figure` are indexed by term, `is_negated`
    and `days` by row, and `is_previous_negated` and `previous_days` by previous row.
    """
    scores, overlaps = np.zeros(len(offsets) - 1), np.zeros(len(previous_offsets) - 1, np.int32)
    is_matched, has_changed_fact = np.zeros(len(is_figure), np.bool_), np.zeros(len(scores), np.bool_)
    for sentence in range(len(scores)):
        row = terms[offsets[sentence] : offsets[sentence + 1]]
        total_weight = unmatched_weight = 0.0
        for term in row:
            total_weight += weights[term]
            unmatched_weight += weights[term] * (posting_offsets[term] == posting_offsets[term + 1])
        has_new_figure, is_outdated, min_revised_count = False, False, _MIN_REVISED_FRACTION * len(row)
        for rank in range(2):
            best = _add_overlaps(row, is_matched, postings, posting_offsets, overlaps, 1)
            for term in row:
                if rank == 0 and is_figure[term]:
                    context_size = 0
                    for other in postings[posting_offsets[term] : posting_offsets[term + 1]][-_MAX_POSTINGS:]:
                        context_size = max(context_size, overlaps[other])
                    has_new_figure |= context_size < min(_FIGURE_CONTEXT_TERMS, len(row))
            _add_overlaps(row, is_matched, postings, posting_offsets, overlaps, -1)
            best_row = previous_terms[previous_offsets[max(best, 0)] : previous_offsets[best + 1]]
            matched_count = 0
            for term in row:
                for other in best_row:
                    is_matched[term] |= term == other
                matched_count += is_matched[term]
                unmatched_weight += weights[term] * (not is_matched[term])
            if rank == 0 and best >= 0 and is_negated[sentence] != is_previous_negated[best]:
                has_changed_fact[sentence] = matched_count >= _MIN_RESTATED_FRACTION * max(len(row), len(best_row))
            if rank == 0 and has_new_figure and matched_count >= max(_FIGURE_CONTEXT_TERMS, min_revised_count):
                for other in best_row:
                    has_changed_fact[sentence] |= is_figure[other] and not is_matched[other]
            if rank == 0 and has_changed_fact[sentence]:
                is_outdated = days[sentence] < previous_days[best]
        for term in row:
            is_matched[term] = False
        min_score = _CHANGED_FACT_NOVELTY if has_changed_fact[sentence] else _ADDED_FIGURE_NOVELTY * has_new_figure
        scores[sentence] = 0 if is_outdated else max(unmatched_weight / max(3 * total_weight, 1), min_score)
    return scores, has_changed_fact


@no_alloc_kernel
def _add_overlaps(
    row: IntArray, is_matched: BoolArray, postings: IntArray, posting_offsets: IntArray, overlaps: IntArray, step: int
) -> int:
    """Add `step` to the `overlaps` of each previous row, once for each term of `row` in it that is not `is_matched`.

    `row` holds term ids, `is_matched` is indexed by term and `overlaps` by previous row. (`postings`,
    `posting_offsets`) lists each term's previous rows, of which the last _MAX_POSTINGS are visited. For a positive
    `step`, return the index of the visited row with the largest overlap, or -1 if none is visited.
    """
    best = -1
    for term in row:
        if not is_matched[term]:
            for i in range(
                max(posting_offsets[term], posting_offsets[term + 1] - _MAX_POSTINGS), posting_offsets[term + 1]
            ):
                overlaps[postings[i]] += step
                if best < 0 or overlaps[postings[i]] >= overlaps[best]:
                    best = postings[i]
    return best
