"""Groups of articles, represented by the mean of their TF-IDF vectors.

The dot product of two centroids is the mean cosine between their articles, which is all that average linkage needs.
A vector is its top terms by descending weight, each an int32 with the term id in the high bits and the weight in the
low WEIGHT_BITS.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nutgraf.clustering.term_counts import NO_CONTEXT
from nutgraf.numeric.arrays import FloatArray, IntArray, RaggedArray
from nutgraf.numeric.arrow import pack_ragged, unpack_ragged
from nutgraf.text.corpus_statistics import CorpusStatistics
from nutgraf.text.tokens import ByteArray

WEIGHT_BITS = 10
WEIGHT_SCALE = 2**WEIGHT_BITS - 1  # integer weights have the same sum in any order
MAX_ARTICLE_TERMS = 192
MAX_CENTROID_TERMS = 384
# `day` and `variance` are the mean and variance of the dates of the dated articles. `mean_log_document_frequency`
# is the weighted mean over the vector's terms. `first_day` and `last_day` bound the dates, for the `window` setting.
# `cohesion` is the mean cosine between two of the articles, or 0 for one article.
_METADATA_FIELDS = "article_count dated_fraction day variance mean_log_document_frequency first_day last_day cohesion"
METADATA_DTYPE = np.dtype([(name, np.float32) for name in _METADATA_FIELDS.split()])

_IDF_POWER = 0.55
_SINGLETON_WEIGHT = 0.8  # IDF overrates a stem that occurs in one article: it is often a typo or a byline
_IDF_SMOOTHING_COUNT = 110  # without it, the terms of a small single-story corpus would have no weight


class Entries(NamedTuple):
    """Parallel arrays with one element per term of a vector, sorted by row and then by descending weight."""

    row_indices: IntArray
    terms: IntArray  # -1 for a stem that the statistics lack
    weights: FloatArray  # up to WEIGHT_SCALE
    contexts: ByteArray


class Centroids(NamedTuple):
    """Parallel arrays with one row per group of articles."""

    metadata: NDArray[Any]
    vectors: RaggedArray
    contexts: ByteArray  # parallel to `vectors.values`; see `term_counts`
    members: RaggedArray  # article ids, the minimum first

    @property
    def ids(self) -> IntArray:
        """Return the id of each centroid, which is its minimum article id."""
        return self.members.values[self.members.offsets[:-1]]

    def pack_columns(self) -> dict[str, pa.Array]:
        """Return the binary Arrow columns `metadata`, `vector`, `contexts` and `members`, with one row per centroid."""
        return {
            "metadata": pack_ragged(self.metadata, np.arange(len(self.metadata) + 1)),
            "vector": pack_ragged(*self.vectors),
            "contexts": pack_ragged(self.contexts, self.vectors.offsets),
            "members": pack_ragged(*self.members),
        }


def read_centroids(table: pa.Table) -> Centroids:
    """Return the centroids in `table`, which has the columns of `Centroids.pack_columns`."""
    metadata = unpack_ragged(table["metadata"], METADATA_DTYPE).values
    contexts: Any = unpack_ragged(table["contexts"], np.uint8).values
    return Centroids(
        metadata, unpack_ragged(table["vector"], np.int32), contexts, unpack_ragged(table["members"], np.int64)
    )


def build_article_centroids(table: pa.Table, statistics: CorpusStatistics, default_day: float = 0) -> Centroids:
    """Return a single-article centroid for each row of `table` (`term_counts.SCHEMA`), with IDF from `statistics`.

    A stem that `statistics` lacks counts towards the norm alone. `default_day` is an undated article's `last_day`.
    """
    stems = unpack_ragged(table["stems"], np.uint64)
    row_indices, row_count = stems.get_row_indices(), len(table)
    terms, document_counts = look_up_stems(stems.values, statistics)
    idf = np.log((statistics.document_count + _IDF_SMOOTHING_COUNT) / document_counts) ** _IDF_POWER
    counts = unpack_ragged(table["counts"], np.float32).values
    weights = np.log1p(counts) * idf * np.where(document_counts == 1, _SINGLETON_WEIGHT, 1)
    kept_indices = _select_top_weights(row_indices, weights, MAX_ARTICLE_TERMS)
    row_indices, weights = row_indices[kept_indices], weights[kept_indices]
    weights *= WEIGHT_SCALE / np.sqrt(np.bincount(row_indices, weights**2))[row_indices]
    days = table["day"].to_numpy()
    metadata = np.zeros(row_count, METADATA_DTYPE)
    metadata["article_count"], metadata["dated_fraction"], metadata["day"] = 1, ~np.isnan(days), np.nan_to_num(days)
    metadata["first_day"] = metadata["last_day"] = np.nan_to_num(days, nan=default_day)
    contexts: Any = unpack_ragged(table["contexts"], np.uint8).values[kept_indices]
    entries = Entries(row_indices, terms[kept_indices], weights, contexts)
    return assemble_centroids(table["id"].to_numpy(), metadata, entries, document_counts[kept_indices])


def assemble_centroids(ids: IntArray, metadata: NDArray[Any], entries: Entries, document_counts: IntArray) -> Centroids:
    """Return a centroid with one member for each of `ids`, and fill `mean_log_document_frequency` in `metadata`.

    `document_counts` is the document frequency of each of `entries`.
    """
    totals, log_totals = (
        np.bincount(entries.row_indices, entries.weights * factor, len(ids)) for factor in (1, np.log(document_counts))
    )
    metadata["mean_log_document_frequency"] = log_totals / np.maximum(totals, 1)
    return Centroids(metadata, *_pack_vectors(entries, len(ids)), RaggedArray(ids, np.arange(len(ids) + 1)))


def merge_centroids(centroids: Centroids, offsets: IntArray) -> Centroids:
    """Return one centroid for each run `offsets[i]:offsets[i + 1]` of `centroids`, which is sorted by id.

    A term keeps its context if every centroid of the run that has the term agrees on it.
    """
    run_indices, row_count = RaggedArray(offsets, offsets).get_row_indices(), len(offsets) - 1
    metadata = _merge_metadata(centroids.metadata, run_indices)
    for name, reduce in (("first_day", np.minimum), ("last_day", np.maximum)):
        metadata[name] = reduce.reduceat(centroids.metadata[name], offsets[:-1])
    entry_rows = centroids.vectors.get_row_indices()
    values = centroids.vectors.values
    fractions = centroids.metadata["article_count"].astype(np.float64) / metadata["article_count"][run_indices]
    pairs, indices = np.unique(run_indices[entry_rows] << 32 | values >> WEIGHT_BITS, return_inverse=True)
    entry_weights = (values & WEIGHT_SCALE) * fractions[entry_rows]
    weights: Any = np.bincount(indices, entry_weights, len(pairs))
    cross_products = np.bincount(run_indices[entry_rows], entry_weights * (weights[indices] - entry_weights), row_count)
    metadata["cohesion"] = _merge_cohesion(centroids.metadata, run_indices, cross_products / WEIGHT_SCALE**2)
    contexts = np.empty(len(pairs), np.uint8)
    contexts[indices] = centroids.contexts
    contexts[indices[contexts[indices] != centroids.contexts]] = NO_CONTEXT
    kept_indices = _select_top_weights(pairs >> 32, weights, MAX_CENTROID_TERMS)
    pairs = pairs[kept_indices]
    entries = Entries(pairs >> 32, pairs & 0xFFFFFFFF, weights[kept_indices], contexts[kept_indices])
    members = RaggedArray(centroids.members.values, centroids.members.offsets[offsets])
    return Centroids(metadata, *_pack_vectors(entries, row_count), members)


def _merge_metadata(input_metadata: NDArray[Any], run_indices: IntArray) -> NDArray[Any]:
    """Return the combined metadata of each run. `run_indices` is the ascending run of each row of `input_metadata`."""

    def compute_mean(values: FloatArray, weights: FloatArray) -> FloatArray:
        """Return by run the mean of `values` under `weights`, both indexed by row; 0 if the weights are all 0."""
        return np.bincount(run_indices, values.astype(np.float64) * weights) / np.maximum(
            np.bincount(run_indices, weights), 0.5
        )

    metadata = np.zeros(run_indices[-1] + 1, METADATA_DTYPE)
    article_counts, dated_counts = (
        input_metadata["article_count"],
        np.rint(input_metadata["article_count"] * input_metadata["dated_fraction"]),
    )
    metadata["article_count"] = np.bincount(run_indices, article_counts)
    metadata["dated_fraction"], metadata["mean_log_document_frequency"] = (
        compute_mean(input_metadata["dated_fraction"], article_counts),
        compute_mean(input_metadata["mean_log_document_frequency"], article_counts),
    )
    metadata["day"] = compute_mean(input_metadata["day"], dated_counts)
    metadata["variance"] = compute_mean(
        input_metadata["variance"] + (input_metadata["day"] - metadata["day"][run_indices]) ** 2, dated_counts
    )
    return metadata


def _merge_cohesion(input_metadata: NDArray[Any], run_indices: IntArray, cross_products: FloatArray) -> FloatArray:
    """Return the `cohesion` of each run. `run_indices` is the ascending run of each row of `input_metadata`.

    `cross_products` is by run the part of its centroid's squared norm that comes from pairs of different rows.
    """
    counts = input_metadata["article_count"].astype(np.float64)
    totals = np.bincount(run_indices, counts)
    inner_sums = np.bincount(run_indices, input_metadata["cohesion"] * counts * (counts - 1))
    return (inner_sums + cross_products * totals**2) / np.maximum(totals * (totals - 1), 1)


def look_up_stems(stems: NDArray[Any], statistics: CorpusStatistics) -> tuple[IntArray, IntArray]:
    """Return, for each hash in `stems`, its index in `statistics` (-1 if absent) and its document frequency.

    An absent stem has the document frequency 1.
    """
    indices = pc.index_in(stems, pa.array(statistics.stem_keys)).fill_null(-1).to_numpy()
    return indices, np.append(statistics.document_frequencies, 1)[indices]


def _select_top_weights(row_indices: IntArray, weights: FloatArray, max_count: int) -> IntArray:
    """Return the indices of each row's `max_count` largest `weights`, descending; ties keep their order.

    `row_indices` is the ascending row of each weight.
    """
    indices = np.arange(len(row_indices))
    starts = np.append(0, np.bincount(row_indices).cumsum())[row_indices]
    # Row, weight and index are packed in one integer: sorting values is several times faster than sorting indices.
    # The bit pattern of a positive float increases with its value.
    descending_weights = (2**31 - 1 - weights.astype(np.float32).view(np.int32)) >> 9
    ranked = np.sort(row_indices << 44 | descending_weights.astype(np.int64) << 22 | indices - starts)
    return (starts + (ranked & 2**22 - 1))[indices - starts < max_count]


def _pack_vectors(entries: Entries, row_count: int) -> tuple[RaggedArray, ByteArray]:
    """Return `row_count` packed vectors of `entries`, and their contexts.

    Weights are rounded to integers. Zeros and negative terms are dropped.
    """
    rounded = np.rint(entries.weights).astype(np.int32)
    is_kept = (rounded > 0) & (entries.terms >= 0)
    values = entries.terms[is_kept].astype(np.int32) << WEIGHT_BITS | rounded[is_kept]
    offsets = entries.row_indices[is_kept].searchsorted(np.arange(row_count + 1))
    return RaggedArray(values, offsets), entries.contexts[is_kept]
