"""Document and occurrence counts of words and bigrams, from the same analysis that the methods use.

- An n-gram is lower-case stems: "Boats sank" gives `boat`, `sank` and `boat sank`. There is no minimum count.
- A bigram spans punctuation but not a sentence boundary. Two stop words form no bigram.
- Titles and datelines are not counted.
- Duplicates count once in a cluster, and an article in two clusters counts in each. Without clusters, each distinct
  text counts once.
- Each cluster, or each unclustered article, is analysed in its own language.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nutgraf.corpus import count_tables
from nutgraf.numeric.arrays import HashArray, IntArray, RaggedArray, hash_rows
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster

COLUMNS = ("ngram", "n", "documents", "occurrences")


class NgramCounts:
    """The n-gram counts of `batch`, several clusters analysed together. `cluster_ids` is indexed by article."""

    def __init__(self, batch: Cluster, cluster_ids: Sequence[str]) -> None:
        self._batch, self._clusters = batch, pa.array(cluster_ids, pa.string()).dictionary_encode()
        bigrams, term_count = batch.bigrams, len(batch.term_keys)
        stems = pa.array(batch.get_stems(), pa.string())
        pairs = pc.binary_join_element_wise(stems.take(bigrams.first), stems.take(bigrams.second), " ")
        self._ngrams = pa.concat_arrays([stems, pairs])
        self._n = np.repeat(np.array([1, 2], np.int32), [term_count, len(pairs)])
        article_clusters = self._clusters.indices.to_numpy()
        self._cluster_indices, self._ids, self._documents, self._occurrences = _count_ngrams(
            *self._group_by_article(batch.terms),
            *self._group_by_article(bigrams.rows),
            article_clusters,
            term_count,
            len(self._n),
        )

    def build_cluster_table(self) -> pa.Table:
        """Return a table of `cluster_id` and COLUMNS, with a row for each n-gram of each cluster."""
        clusters = self._clusters.dictionary.take(self._cluster_indices)
        counts = [self._n[self._ids], self._documents, self._occurrences]
        return pa.table([clusters, self._ngrams.take(self._ids), *counts], ["cluster_id", *COLUMNS])

    def build_count_table(self) -> pa.Table:
        """Return a count table of `key` and COLUMNS, summed over the clusters.

        A word's key is its stem's hash, and the row with an `n` of 0 counts the articles.
        """
        documents, occurrences = (
            np.bincount(self._ids, counts, len(self._n)).astype(np.int64)
            for counts in (self._documents, self._occurrences)
        )
        table = pa.table(
            [self._compute_keys().view(np.int64), self._ngrams, self._n, documents, occurrences], ["key", *COLUMNS]
        )
        article_count_row = dict(
            zip(table.column_names, (count_tables.ARTICLE_COUNT_KEY, "", 0, len(self._clusters), 0), strict=True)
        )
        return pa.concat_tables([table.filter(documents > 0), pa.Table.from_pylist([article_count_row], table.schema)])

    def _group_by_article(self, rows: RaggedArray) -> RaggedArray:
        """Return `rows`, which has one row per sentence, with one row per article."""
        return RaggedArray(rows.values, rows.offsets[self._batch.article_offsets])

    def _compute_keys(self) -> HashArray:
        """Return the hash of each n-gram: the words, then the bigrams."""
        bigrams, keys = self._batch.bigrams, self._batch.term_keys
        terms = np.column_stack((bigrams.first, bigrams.second)).ravel()
        return np.concatenate((keys, hash_rows(terms, np.arange(0, len(terms) + 1, 2), keys)))


@kernel
def _count_ngrams(
    terms: IntArray,
    term_offsets: IntArray,
    bigrams: IntArray,
    bigram_offsets: IntArray,
    article_clusters: IntArray,
    term_count: int,
    ngram_count: int,
) -> tuple[IntArray, IntArray, IntArray, IntArray]:
    """Return the cluster index, n-gram id, article count and occurrence count of each n-gram of each cluster.

    Both ragged inputs and `article_clusters` are indexed by article. Bigram ids in the result start at `term_count`.
    """
    capacity = term_offsets[-1] + bigram_offsets[-1]
    clusters, ids = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    documents, occurrences = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)
    last_seen = np.full(
        (ngram_count, 2), -1, np.int32
    )  # by n-gram: its latest row, and the latest article that contained it
    row_count = first_row = 0
    for article, cluster in enumerate(article_clusters):
        if article and cluster != article_clusters[article - 1]:
            first_row = row_count
        for values, offsets, offset in ((terms, term_offsets, 0 * term_count), (bigrams, bigram_offsets, term_count)):
            for i in range(offsets[article], offsets[article + 1]):
                ngram = values[i] + offset
                if last_seen[ngram, 0] < first_row:
                    last_seen[ngram, 0], clusters[row_count], ids[row_count] = row_count, cluster, ngram
                    row_count += 1
                documents[last_seen[ngram, 0]] += last_seen[ngram, 1] != article
                occurrences[last_seen[ngram, 0]] += 1
                last_seen[ngram, 1] = article
    return clusters[:row_count], ids[:row_count], documents[:row_count], occurrences[:row_count]
