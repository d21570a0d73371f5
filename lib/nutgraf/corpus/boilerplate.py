"""Detection of sentences that recur across unrelated stories.

Recurrence alone is insufficient: wire copy is reprinted, and a background paragraph is repeated for months. So each
occurrence of a sentence carries the keywords of its article, and a sentence is boilerplate only if it occurs in
several articles of which no two have a cluster or a keyword in common.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nutgraf.numeric.arrays import BoolArray, IntArray, factorize_keys
from nutgraf.numeric.kernels import kernel
from nutgraf.text import lexicon
from nutgraf.text.cluster import Cluster

MIN_UNRELATED_ARTICLES = 4
MAX_SENTENCES = 2**20
_KEYWORD_COUNT = 8  # 16 bits of each one's hash: two 64-bit columns
_CANDIDATE_COUNT = 3 * _KEYWORD_COUNT

KeywordArray = NDArray[np.uint16]


def extract_sentence_occurrences(batch: Cluster, cluster_ids: Sequence[str]) -> pa.Table:
    """Return a row for each sentence of `batch` that has a word; `cluster_ids` is indexed by article.

    The columns are `key` (the sentence hash), `keywords`, `more_keywords` and `cluster` (the hash of the cluster
    id).
    """
    is_content = batch.flags.take(batch.word_tokens) & lexicon.STOP == 0
    hashes = np.maximum(batch.term_keys.astype(np.uint16), 1)
    keyword_columns = _extract_keywords(*batch.terms, is_content, batch.article_offsets, hashes).view(np.int64)
    clusters = np.array([lexicon.hash_string(name) for name in cluster_ids], np.uint64)[batch.article]
    columns = [
        batch.sentence_hashes.view(np.int64),
        keyword_columns[:, 0],
        keyword_columns[:, 1],
        clusters.view(np.int64),
    ]
    return pa.table(columns, ["key", "keywords", "more_keywords", "cluster"]).filter(batch.terms.get_row_sizes() > 0)


def find_boilerplate_hashes(tables: Iterable[pa.Table]) -> pa.Table:
    """Return the `key` of each boilerplate sentence, with its occurrence count as `documents`.

    `tables` come from `extract_sentence_occurrences`, and contain every occurrence of each of their keys.
    """
    table = pa.concat_tables(tables)
    ids = factorize_keys(table["key"].to_numpy().astype(np.uint64))[0]
    # Sorted by every column, so that the result does not depend on the input order.
    table = table.filter(np.bincount(ids)[ids] >= MIN_UNRELATED_ARTICLES)
    table = table.sort_by([(name, "ascending") for name in table.column_names])
    keys, first, second, clusters = (np.array(column) for column in table.columns)
    keys, starts, occurrence_counts = np.unique(keys, return_index=True, return_counts=True)
    is_boilerplate = _has_unrelated_occurrences(
        starts, occurrence_counts, np.column_stack((first, second)).view(np.uint16), clusters
    )
    return pa.table({"key": keys[is_boilerplate], "documents": occurrence_counts[is_boilerplate]})


@kernel
def _extract_keywords(
    terms: IntArray, offsets: IntArray, is_content: BoolArray, article_offsets: IntArray, hashes: KeywordArray
) -> KeywordArray:
    """Return by sentence the hashes of its article's _KEYWORD_COUNT most frequent content terms, padded with 0.

    A term's frequency is the number of the article's sentences that contain it. Terms that occur only in that sentence
    are excluded. (`terms`, `offsets`) has a row per sentence, `is_content` is parallel to `terms`, `article_offsets`
    delimits sentences, and `hashes` is indexed by term.
    """
    keywords = np.zeros((len(offsets) - 1, _KEYWORD_COUNT), np.uint16)
    last_sentences, sentence_counts = np.full(len(hashes), -1, np.int64), np.zeros(len(hashes), np.int64)
    article_terms = np.empty(len(hashes), np.int64)
    for article in range(len(article_offsets) - 1):
        first, last, term_count = article_offsets[article], article_offsets[article + 1], 0
        for sentence in range(first, last):
            for i in range(offsets[sentence], offsets[sentence + 1]):
                term = terms[i]
                if is_content[i] and last_sentences[term] != sentence:
                    if last_sentences[term] < first:
                        article_terms[term_count], sentence_counts[term] = term, 0
                        term_count += 1
                    last_sentences[term] = sentence
                    sentence_counts[term] += 1
        top_terms = _select_top_terms(article_terms[:term_count], sentence_counts)
        for sentence in range(first, last):
            keyword_count = 0
            for term in top_terms:
                if keyword_count < _KEYWORD_COUNT and (sentence_counts[term] > 1 or last_sentences[term] != sentence):
                    keywords[sentence, keyword_count] = hashes[term]
                    keyword_count += 1
    return keywords


@kernel
def _select_top_terms(terms: IntArray, counts: IntArray) -> IntArray:
    """Return up to _CANDIDATE_COUNT of `terms` by descending `counts`, indexed by term; ties keep their order."""
    top_terms = np.empty(_CANDIDATE_COUNT + 1, np.int64)
    top_count = 0
    for term in terms:
        index = top_count
        while index and counts[top_terms[index - 1]] < counts[term]:
            top_terms[index] = top_terms[index - 1]
            index -= 1
        top_terms[index] = term
        top_count = min(top_count + 1, _CANDIDATE_COUNT)
    return top_terms[:top_count]


@kernel
def _has_unrelated_occurrences(
    starts: IntArray, occurrence_counts: IntArray, keywords: KeywordArray, clusters: IntArray
) -> BoolArray:
    """Return by sentence whether a greedy pass finds MIN_UNRELATED_ARTICLES mutually unrelated occurrences.

    `starts` and `occurrence_counts` locate each sentence's rows in `keywords` and `clusters`. Two occurrences are
    related if they have the same cluster hash or a common keyword.
    """
    is_boilerplate, unrelated_rows = np.zeros(len(starts), np.bool_), np.empty(MIN_UNRELATED_ARTICLES, np.int64)
    for sentence, start in enumerate(starts):
        unrelated_count = 0
        for row in range(start, start + occurrence_counts[sentence]):
            is_related = False
            for other in unrelated_rows[:unrelated_count]:
                is_related |= clusters[row] == clusters[other] or _has_common_keyword(keywords[row], keywords[other])
            if not is_related and unrelated_count < MIN_UNRELATED_ARTICLES:
                unrelated_rows[unrelated_count] = row
                unrelated_count += 1
        is_boilerplate[sentence] = unrelated_count == MIN_UNRELATED_ARTICLES
    return is_boilerplate


@kernel
def _has_common_keyword(left_keywords: KeywordArray, right_keywords: KeywordArray) -> bool:
    """Return whether two zero-padded keyword rows intersect, or are both empty, as for single-sentence articles."""
    has_match = left_keywords[0] == right_keywords[0]
    for left in left_keywords:
        for right in right_keywords:
            has_match |= left != 0 and left == right
    return has_match
