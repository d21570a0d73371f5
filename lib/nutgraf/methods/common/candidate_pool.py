"""A method's candidate sentences as term vectors, limited in number so that all pairs can be compared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nutgraf.methods.base import get_candidates, select_top_k
from nutgraf.methods.common.matrix import Matrix, Weighting, divide_or_zero, normalize_by_max, normalize_vector
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.settings import Settings
from nutgraf.text.cluster import Cluster

MAX_SENTENCES = 2000
CANDIDATE_LIMIT_MESSAGE = f"chosen among the best {MAX_SENTENCES:,} sentences of a very large cluster"
UNMATCHED_QUERY_MESSAGE = "no word of the query is in the articles"


@dataclass(frozen=True, eq=False)
class CandidatePool:
    """The sentences that a method scores. A pool index is a position in `sentence_indices`.

    Arrays are indexed by pool index unless stated. Sentences that are not `eligible` exceed `word_budget`: they
    contribute to the scores but cannot be selected.
    """

    sentence_indices: IntArray  # indices into the cluster, ascending
    lengths: IntArray
    eligible: BoolArray
    word_budget: int
    counts: Matrix  # of content words
    idf: FloatArray  # by term
    sentence_idf: FloatArray  # for cosines: under corpus IDF, a story's own names make all its sentences similar
    query: FloatArray | None  # counts by term id; None unless the cluster contains a content word of the query
    messages: list[str]  # for the summary's message

    def __len__(self) -> int:
        return len(self.sentence_indices)

    def build_matrix(self, weighting: Weighting) -> Matrix:
        """Return the sentence-by-term matrix of content words under `weighting`."""
        if weighting == "tf-idf":
            return self.counts.scale_columns(self.sentence_idf)
        return self.counts.binarize_values() if weighting == "binary" else self.counts

    @cached_property
    def vectors(self) -> Matrix:
        """Return the sentence-by-term tf-idf matrix with L2-normalized rows."""
        return self.build_matrix("tf-idf").normalize_rows()

    @cached_property
    def similarities(self) -> FloatArray:
        """Return the square matrix of tf-idf cosines between sentences, with a zero diagonal."""
        return build_similarity_graph(self.vectors)

    def compute_similarities_to(self, pool_index: int) -> FloatArray:
        """Return each sentence's tf-idf cosine with the one at `pool_index`, without computing all pairs."""
        return self.vectors.dot(self.vectors.get_row(pool_index))

    def compute_centrality(self) -> FloatArray:
        """Return each sentence's tf-idf cosine with the centroid, by pool index."""
        return self.vectors.dot(normalize_vector(self.vectors.sum_columns()))

    def compute_relevance(self) -> FloatArray:
        """Return each sentence's cosine with the query, or with the centroid if there is no query."""
        if self.query is None:
            return self.compute_centrality()
        return self.vectors.dot(normalize_vector(self.query * self.sentence_idf))

    def compute_term_probabilities(self) -> FloatArray:
        """Return each term's fraction of the pool's content word occurrences, by term id."""
        return divide_or_zero(self.counts.sum_columns(), self.counts.values.sum())

    @cached_property
    def _content_word_counts(self) -> FloatArray:
        return self.counts.dot(np.ones(self.counts.column_count))

    def compute_mean_weights(self, term_weights: FloatArray) -> FloatArray:
        """Return each sentence's mean of `term_weights` (indexed by term id) over its content words."""
        return divide_or_zero(self.counts.dot(term_weights), self._content_word_counts)


def build_candidate_pool(
    cluster: Cluster, settings: Settings, min_words: int, uses_query: bool = False
) -> CandidatePool:
    """Return the pool of candidates of `cluster` for the budget `settings.words`, cached on the cluster.

    `min_words` is the minimum sentence length, which is lowered for a small budget or cluster. `settings.query` is read
    only if `uses_query`. The pool has at most `MAX_SENTENCES` sentences.
    """
    return cluster.get_cached(_build_pool, settings.words, min_words, settings.query if uses_query else None)


def _build_pool(cluster: Cluster, word_budget: int, min_words: int, query: str | None) -> CandidatePool:
    """Build the pool that `build_candidate_pool` describes, without caching. `query` may be None."""
    is_content_term = ~cluster.is_stop_term
    eligible = np.zeros(len(cluster), np.bool_)
    candidate_indices = get_candidates(cluster, word_budget, cluster.terms.sum_weights(is_content_term) > 0)
    candidate_lengths = cluster.lengths[candidate_indices]
    eligible[candidate_indices] = candidate_lengths >= _compute_min_length(candidate_lengths, min_words, word_budget)
    is_over_budget = (
        (cluster.lengths > word_budget)
        & ~cluster.boilerplate
        & (cluster.first_duplicate_indices == np.arange(len(cluster)))
    )
    (sentence_indices,) = (eligible | is_over_budget).nonzero()
    query_counts = _count_query_terms(cluster, query) if query else None
    messages = [UNMATCHED_QUERY_MESSAGE] if query and query_counts is None else []
    if len(sentence_indices) > MAX_SENTENCES:
        scores = _compute_prior_scores(cluster, sentence_indices, query_counts) + eligible[sentence_indices]
        sentence_indices = select_top_k(sentence_indices, scores, MAX_SENTENCES)
        messages.append(CANDIDATE_LIMIT_MESSAGE)
    counts = Matrix.from_term_counts(cluster.terms, sentence_indices, is_content_term)
    return CandidatePool(
        sentence_indices,
        cluster.lengths[sentence_indices],
        eligible[sentence_indices],
        word_budget,
        counts,
        cluster.idf,
        cluster.sentence_idf,
        query_counts,
        messages,
    )


def _compute_min_length(lengths: IntArray, min_words: int, word_budget: int) -> int:
    """Return the minimum word count of a candidate, given the word count of each sentence in `lengths`.

    This is `min_words`, capped at half of `word_budget`, then lowered until the sentences that reach it total twice
    `word_budget`. It is -1 if all of them total less.
    """
    cumulative_word_counts = np.bincount(lengths, lengths)[::-1].cumsum()  # total words, from the longest length down
    return min(min_words, word_budget // 2, int(np.count_nonzero(cumulative_word_counts >= 2 * word_budget)) - 1)


def _count_query_terms(cluster: Cluster, query: str) -> FloatArray | None:
    """Return the counts of the content words of `query` by term id, or None if `cluster` contains none."""
    terms = cluster.look_up_query_terms(query)
    counts = (
        np.bincount(terms, minlength=len(cluster.is_stop_term))
        * (cluster.term_article_counts > 0)
        * ~cluster.is_stop_term
    )
    return counts.astype(np.float64) if counts.any() else None


def _compute_prior_scores(cluster: Cluster, sentence_indices: IntArray, query_counts: FloatArray | None) -> FloatArray:
    """Return a pruning score in [0, 1) for each of `sentence_indices`.

    The score measures how many articles contain the sentence's terms and, with twice the weight, its overlap with
    `query_counts` (by term id; None without a query).
    """
    distinct_terms = cluster.terms.select_distinct(sentence_indices, ~cluster.is_stop_term)
    frequency_scores = normalize_by_max(
        distinct_terms.sum_weights(cluster.term_article_counts * cluster.idf)
        / np.sqrt(cluster.lengths[sentence_indices] + 1)
    )
    if query_counts is None:
        return frequency_scores / 4
    return frequency_scores / 4 + normalize_by_max(distinct_terms.sum_weights(query_counts * cluster.idf)) / 2


def build_similarity_graph(unit_rows: Matrix) -> FloatArray:
    """Return the square matrix of cosines between the L2-normalized `unit_rows`, with a zero diagonal."""
    products = unit_rows.compute_gram_matrix()
    np.fill_diagonal(products, 0)
    return products
