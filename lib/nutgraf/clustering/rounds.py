"""Clustering into stories, as steps over row streams with a sort before each step.

In a round, each centroid is emitted to a few blocks, one for each of its top terms. Average linkage runs within each
block, each centroid chooses the cluster where its membership score is highest, and centroids that chose the same
cluster merge. Parts of a story that had no block in common meet in the next round, under the terms of their merged
centroids.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from nutgraf.clustering import centroids, linkage, term_counts
from nutgraf.clustering.centroids import WEIGHT_BITS, Centroids
from nutgraf.corpus import count_tables
from nutgraf.numeric.arrays import IntArray, RaggedArray
from nutgraf.numeric.arrow import coalesce_batches, iterate_complete_runs, unpack_ragged
from nutgraf.schema.records import Article
from nutgraf.text.corpus_statistics import CorpusStatistics

Batches = Iterable[pa.RecordBatch]
Step = Callable[[Batches], Iterator[pa.RecordBatch]]

# A step reads rows sorted by SORT_COLUMNS, with equal keys in one stream. The last step's `key` is the story id.
SCHEMA = "key long, rank long, id long, metadata binary, vector binary, contexts binary, members binary"
SORT_COLUMNS = ("key", "rank", "id")
BLOCK_SIZE = 256
ROUND_COUNT = 3

# The indices, in a vector, of the terms that key its blocks. A pair of terms is rare enough to bring an article
# without a date to its story even where each term alone fills many blocks.
_BLOCK_TERMS = np.array([*((index, index) for index in range(8)), (0, 1), (0, 2), (1, 2)])
_UNDATED_DAY = 2**24  # after every day
_PAYLOAD_COLUMNS = ["metadata", "vector", "contexts", "members"]


def build_steps(threshold: linkage.MergeThreshold = linkage.DEFAULT_THRESHOLD) -> list[Step]:
    """Return the clustering steps for the merge `threshold`, in order. The first reads rows of `emit_block_rows`."""
    early_threshold = threshold._replace(size_weight=0.0, cohesion_weight=0.0)
    early_round: list[Step] = [partial(_cluster_blocks, early_threshold), _choose_clusters, _merge_clusters]
    return [*early_round * (ROUND_COUNT - 1), partial(_cluster_blocks, threshold), _choose_clusters, _assign_story_ids]


def cluster_in_memory(articles: Iterable[tuple[int, Article]]) -> dict[int, int]:
    """Return the story id by article id for `articles`, (id, article) pairs, computed in this process.

    The result equals that of the Spark job. A story's id is its minimum article id.
    """
    return cluster_term_counts(list(term_counts.count_terms(articles)))


def cluster_term_counts(rows: list[pa.RecordBatch]) -> dict[int, int]:
    """Return what `cluster_in_memory` does, for the articles' `rows` of `term_counts.SCHEMA` in any order."""
    if not rows:
        return {}
    stems = count_tables.drop_singletons(*count_tables.sum_count_tables(term_counts.count_stem_documents(rows)))
    statistics = count_tables.build_corpus_statistics(*count_tables.concatenate_counts([stems]))
    return run_steps(emit_article_rows(statistics, 0, rows))


def run_steps(rows: Batches, threshold: linkage.MergeThreshold = linkage.DEFAULT_THRESHOLD) -> dict[int, int]:
    """Return the story id by member id for the block `rows`, which are not empty, under `threshold`."""
    for step in build_steps(threshold):
        table = pa.Table.from_batches(rows).sort_by([(name, "ascending") for name in SORT_COLUMNS])
        rows = step(table.to_batches(1024))
    table = pa.Table.from_batches(rows)
    return dict(zip(table["id"].to_pylist(), table["key"].to_pylist(), strict=True))


def emit_article_rows(statistics: CorpusStatistics, current_day: int, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Yield the block rows of each article of `batches` (`term_counts.SCHEMA`), with IDF from `statistics`.

    An undated article counts as of `current_day` for the window of the merge threshold.
    """
    for table in coalesce_batches(batches):
        yield from emit_block_rows(centroids.build_article_centroids(table, statistics, current_day))


def emit_block_rows(groups: Centroids) -> Iterator[pa.RecordBatch]:
    """Yield a row of SCHEMA for each centroid of `groups` and each of its blocks, keyed by block.

    `rank` orders a block by day and then by top term, which determines where a long block is split.
    """
    entries, offsets = groups.vectors
    sizes = groups.vectors.get_row_sizes()
    row_indices, block_kinds = (_BLOCK_TERMS[:, 1] < np.maximum(sizes, 1)[:, None]).nonzero()
    terms = np.append(entries >> WEIGHT_BITS, 0).astype(np.int64)
    pairs = np.sort(terms[offsets[row_indices, None] + _BLOCK_TERMS[block_kinds]])
    ids, is_empty = groups.ids[row_indices], sizes[row_indices] == 0
    keys = np.where(is_empty, ids, pairs[:, 0] << 32 | pairs[:, 1])
    days = np.where(groups.metadata["dated_fraction"] > 0, np.rint(groups.metadata["day"]), _UNDATED_DAY).astype(
        np.int64
    )
    ranks = days[row_indices] << 32 | np.where(is_empty, 0, terms[offsets[row_indices]])
    columns = groups.pack_columns()
    members = columns["members"].take(pa.array(row_indices, mask=block_kinds > 0))  # on the first row only
    payload = pa.table(
        [*(columns[name].take(row_indices) for name in _PAYLOAD_COLUMNS[:-1]), members], _PAYLOAD_COLUMNS
    )
    yield from _build_batches(keys, ranks, ids, payload)


def _cluster_blocks(threshold: linkage.MergeThreshold, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Cluster each block of `batches`, and yield rows keyed by centroid id for the clusters that it joined.

    `id` is the cluster's key, and `rank` sorts the highest membership score first.
    """
    for table, block_offsets in iterate_complete_runs(batches, BLOCK_SIZE):
        first_rows, membership_scores = linkage.link_blocks(centroids.read_centroids(table), block_offsets, threshold)
        ids, is_first = table["id"].to_numpy(), table["members"].is_valid().to_numpy()
        cluster_keys = np.zeros(len(ids), np.int64)
        np.add.at(cluster_keys, first_rows, ids)  # the same members give the same key in any block
        (rows,) = (is_first | (membership_scores > 0)).nonzero()
        payload = table.select(_PAYLOAD_COLUMNS).take(pa.array(rows, mask=~is_first[rows]))
        yield from _build_batches(
            ids[rows], (membership_scores[rows] * -(2**20)).astype(np.int64), cluster_keys[first_rows[rows]], payload
        )


def _choose_clusters(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Yield for each centroid in `batches` one row, keyed by its cluster with the highest membership score."""
    for table, offsets in iterate_complete_runs(batches):
        best_rows = offsets[:-1]
        payload = table.select(_PAYLOAD_COLUMNS).filter(table["members"].is_valid())
        yield from _build_batches(
            table["id"].to_numpy()[best_rows], np.zeros_like(best_rows), table["key"].to_numpy()[best_rows], payload
        )


def _merge_clusters(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Merge the centroids in `batches` that have the same cluster key, and yield the results' block rows."""
    for table, offsets in iterate_complete_runs(batches):
        yield from emit_block_rows(centroids.merge_centroids(centroids.read_centroids(table), offsets))


def _assign_story_ids(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Yield a row per article of `batches`, which are keyed by cluster, with its story's minimum id as `key`."""
    for table, offsets in iterate_complete_runs(batches):
        ids, member_offsets = unpack_ragged(table["members"], np.int64)
        stories = RaggedArray(ids, member_offsets[offsets])
        null_payload = pa.table([pa.nulls(len(ids), pa.binary())] * len(_PAYLOAD_COLUMNS), _PAYLOAD_COLUMNS)
        yield from _build_batches(
            ids[stories.offsets[stories.get_row_indices()]], np.zeros_like(ids), ids, null_payload
        )


def _build_batches(keys: IntArray, ranks: IntArray, ids: IntArray, payload: pa.Table) -> list[pa.RecordBatch]:
    """Return record batches of SCHEMA from the parallel `keys`, `ranks`, `ids` and `payload` rows."""
    return pa.table([keys, ranks, ids, *payload.columns], [*SORT_COLUMNS, *_PAYLOAD_COLUMNS]).to_batches()
