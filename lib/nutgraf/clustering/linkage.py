"""Average linkage within blocks of centroids: two merge while their mean cosine exceeds a threshold.

The threshold is low for a rare topic and increases with document frequency and with the time between the centroids:
any two reports of one shipwreck are one story, but two on one government only if they are similar and close in date.
Text that two centroids share verbatim is left out of their cosine, unless it is nearly all of their text.

A topic's frequency is the geometric mean of its stems' document frequencies. By default, two articles on a rare topic
(10 articles or fewer) need 0.14 at any distance in time. On a frequent one (300 or more) they need 0.20 on the same day
and 0.58 a week apart, and a year apart they cannot merge.

A long story makes its own topic frequent. So the last round divides the frequency by the centroids' article count, and
requires in return that their cosine be a fraction of that within them, which keeps distinct events apart.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nutgraf.clustering.centroids import WEIGHT_BITS, WEIGHT_SCALE, Centroids
from nutgraf.clustering.term_counts import NO_CONTEXT
from nutgraf.corpus.count_tables import MAX_STEMS
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.tokens import ByteArray

_VERBATIM_WEIGHT = 0.04  # of text that two centroids share verbatim, in their cosine
_MAX_COHESION = 0.5  # a higher one is that of copies


class MergeThreshold(NamedTuple):
    """Threshold parameters. Each pair is (rare topic, frequent topic), and is interpolated linearly."""

    log_frequency_range: tuple[float, float] = (1.7, 4.05)  # for `same_day`
    same_day: tuple[float, float] = (0.04, 0.2)
    gap_log_frequency_range: tuple[float, float] = (2.45, 5.65)  # for `undated` and `per_log_gap`
    undated: tuple[float, float] = (0.155, 0.39)
    per_log_gap: float = 0.205  # for a frequent topic; it is 0 for a rare one
    gap_days: float = 1.3  # the unit of the gap
    chance_similarity: float = 0.14  # of two unrelated articles
    chance_decay: float = 0.11  # the exponent by which it falls with the number of article pairs
    size_weight: float = 0.5  # the exponent by which the frequency falls with that number
    cohesion_weight: float = 0.52  # of the lower `cohesion` of the two centroids
    window_days: float = np.inf  # a longer gap leaves no positive margin


DEFAULT_THRESHOLD = MergeThreshold()
# For the runs of a feed after its first. A later article can merge two stories but never split one, and the document
# frequencies lack the articles still to come.
FEED_THRESHOLD = DEFAULT_THRESHOLD._replace(
    same_day=(0.2, 0.22), gap_log_frequency_range=(2.3, 5.2), size_weight=0.0, cohesion_weight=0.0
)


def choose_threshold(window: int, is_first_run: bool) -> MergeThreshold:
    """Return the threshold for a run of `update` with the setting `window`. A first run has that of `stories`."""
    return (DEFAULT_THRESHOLD if is_first_run else FEED_THRESHOLD)._replace(window_days=float(window))


def link_blocks(
    centroids: Centroids, block_offsets: IntArray, threshold: MergeThreshold
) -> tuple[IntArray, FloatArray]:
    """Cluster the `centroids` of each block `block_offsets[i]:block_offsets[i + 1]` under `threshold`.

    Returns two arrays indexed by centroid: the first row of its cluster, and its membership score, which is the sum
    of its margins (cosine minus threshold) to the other members, weighted by their article counts.
    """
    scratch = np.zeros(MAX_STEMS, np.int32)
    return _link_blocks(centroids.metadata, *centroids.vectors, centroids.contexts, block_offsets, threshold, scratch)


class CentroidIndex:
    """An inverted index of `centroids`, whose term ids are less than `term_count`."""

    def __init__(self, centroids: Centroids, term_count: int) -> None:
        order = centroids.vectors.values.argsort()
        entries = centroids.vectors.values[order]
        self._metadata = centroids.metadata
        self._postings = centroids.vectors.get_row_indices()[order].astype(np.int32) << WEIGHT_BITS
        self._postings |= entries & WEIGHT_SCALE
        self._term_offsets = (entries >> WEIGHT_BITS).searchsorted(np.arange(term_count + 1))

    def find_linkable(self, queries: Centroids, threshold: MergeThreshold) -> BoolArray:
        """Return a mask of the `queries` whose dot product with some indexed centroid exceeds `threshold`."""
        index = self._metadata, self._postings, self._term_offsets
        return _find_linkable(queries.metadata, *queries.vectors, *index, threshold)


@kernel
def _find_linkable(
    metadata: NDArray[Any],
    entries: IntArray,
    offsets: IntArray,
    indexed_metadata: NDArray[Any],
    postings: IntArray,
    term_offsets: IntArray,
    threshold: MergeThreshold,
) -> BoolArray:
    """Return the mask of `CentroidIndex.find_linkable` for the vectors (`entries`, `offsets`).

    `postings` holds, for each term between its `term_offsets`, a row of `indexed_metadata` packed with its weight.
    """
    is_linkable, products = np.zeros(len(metadata), np.bool_), np.empty(len(indexed_metadata), np.int32)
    min_product = int(threshold.same_day[0] * WEIGHT_SCALE**2)
    for row in range(len(metadata)):
        products[:] = 0
        for entry in entries[offsets[row] : offsets[row + 1]]:
            term = entry >> WEIGHT_BITS
            for posting in postings[term_offsets[term] : term_offsets[term + 1]]:  # an unsigned index is faster
                products[np.uint32(posting >> WEIGHT_BITS)] += (entry & WEIGHT_SCALE) * (posting & WEIGHT_SCALE)
        for other in range(len(products)):
            if products[other] > min_product:
                cosine = products[other] / WEIGHT_SCALE**2
                if _compute_margin(cosine, metadata[row], indexed_metadata[other], threshold) > 0:
                    is_linkable[row] = True
                    break
    return is_linkable


@kernel
def _link_blocks(
    metadata: NDArray[Any],
    entries: IntArray,
    offsets: IntArray,
    contexts: ByteArray,
    block_offsets: IntArray,
    threshold: MergeThreshold,
    last_entries: IntArray,
) -> tuple[IntArray, FloatArray]:
    """Return the arrays of `link_blocks` for the vectors (`entries`, `offsets`).

    `last_entries` is zeroed scratch space indexed by term.
    """
    first_rows, membership_scores = np.arange(len(metadata)), np.zeros(len(metadata))
    for block in range(len(block_offsets) - 1):
        first_row, row_count = block_offsets[block], block_offsets[block + 1] - block_offsets[block]
        if row_count == 1:
            continue
        margins = _compute_cosines(entries, offsets, contexts, first_row, row_count, last_entries)
        article_counts = np.empty(row_count)
        for i in range(row_count):
            article_counts[i] = metadata[first_row + i].article_count
            for j in range(i):
                margin = _compute_margin(margins[i, j], metadata[first_row + i], metadata[first_row + j], threshold)
                margins[i, j] = margins[j, i] = margin
        clusters = _agglomerate_rows(margins.copy(), article_counts.copy())
        for i in range(row_count):
            first_rows[first_row + i] = first_row + clusters[i]
            for j in range(row_count):
                if clusters[j] == clusters[i] and j != i:
                    membership_scores[first_row + i] += article_counts[j] * margins[i, j]
    return first_rows, membership_scores


@kernel
def _compute_cosines(
    entries: IntArray, offsets: IntArray, contexts: ByteArray, first_row: int, row_count: int, last_entries: IntArray
) -> FloatArray:
    """Return the lower triangle of the cosines of `row_count` vectors (`entries`, `offsets`) from `first_row`.

    Terms with equal `contexts` count for _VERBATIM_WEIGHT, in both the dot product and the norms. `last_entries` is
    scratch space for the head of each term's linked list of entries; it is all zeros before and after.
    """
    start, end = offsets[first_row], offsets[first_row + row_count]
    previous_entries, rows = np.empty(end - start, np.int32), np.empty(end - start, np.int32)
    products = np.zeros((row_count, row_count))
    for row in range(row_count):
        for i in range(offsets[first_row + row] - start, offsets[first_row + row + 1] - start):
            term, weight = entries[start + i] >> WEIGHT_BITS, (entries[start + i] & WEIGHT_SCALE) / WEIGHT_SCALE**2
            other = last_entries[term]
            previous_entries[i], rows[i], last_entries[term] = other, row, i + 1
            while other:
                product = weight * (entries[start + other - 1] & WEIGHT_SCALE)
                products[row, rows[other - 1]] += product
                if contexts[start + i] == contexts[start + other - 1] != NO_CONTEXT:
                    products[rows[other - 1], row] += product  # the upper triangle holds the verbatim part
                other = previous_entries[other - 1]
    for i in range(start, end):
        last_entries[entries[i] >> WEIGHT_BITS] = 0
    for row in range(row_count):
        for other in range(row):
            discount = min(products[other, row], 1.0) * (1 - _VERBATIM_WEIGHT)
            products[row, other] = (products[row, other] - discount) / (1 - discount)
    return products


@kernel
def _compute_margin(cosine: float, a: Any, b: Any, threshold: MergeThreshold) -> float:
    """Return `cosine` minus the merge threshold for the metadata records `a` and `b` under `threshold`.

    The result is at most 0 if their day ranges are more than `threshold.window_days` apart.
    """
    margin = cosine - _compute_threshold(a, b, threshold)
    is_in_window = max(a.first_day - b.last_day, b.first_day - a.last_day) <= threshold.window_days
    return margin if is_in_window else min(margin, 0.0)


@kernel
def _compute_threshold(a: Any, b: Any, threshold: MergeThreshold) -> float:
    """Return the cosine above which the centroids with the metadata records `a` and `b` merge under `threshold`."""
    log_pair_count = np.log(a.article_count * b.article_count)
    log_frequency = (
        a.mean_log_document_frequency + b.mean_log_document_frequency
    ) / 2 - threshold.size_weight * log_pair_count
    frequency = _compute_range_fraction(threshold.log_frequency_range, log_frequency)
    gap_frequency = _compute_range_fraction(threshold.gap_log_frequency_range, log_frequency)
    day_gap = np.sqrt((a.day - b.day) ** 2 + a.variance + b.variance)  # root mean square over article pairs
    dated_value = _interpolate_pair(threshold.same_day, frequency)
    dated_value += threshold.per_log_gap * gap_frequency * np.log(1 + day_gap / threshold.gap_days)
    value = _interpolate_pair(
        (_interpolate_pair(threshold.undated, gap_frequency), dated_value), a.dated_fraction * b.dated_fraction
    )
    chance_value = threshold.chance_similarity * np.exp(-threshold.chance_decay * log_pair_count)
    return max(value, chance_value) + threshold.cohesion_weight * min(a.cohesion, b.cohesion, _MAX_COHESION)


@kernel
def _compute_range_fraction(endpoints: tuple[float, float], value: float) -> float:
    """Return the position of `value` between `endpoints`, clipped to the range from 0 to 1."""
    return min(max((value - endpoints[0]) / (endpoints[1] - endpoints[0]), 0.0), 1.0)


@kernel
def _interpolate_pair(endpoints: tuple[float, float], fraction: float) -> float:
    """Return the linear interpolation of `endpoints` at `fraction`, from 0 to 1."""
    return endpoints[0] + (endpoints[1] - endpoints[0]) * fraction


@kernel
def _agglomerate_rows(margins: FloatArray, article_counts: FloatArray) -> IntArray:
    """Return by row the first row of its cluster, by average linkage with the nearest-neighbour chain algorithm.

    `margins` is the square matrix of cosine minus threshold, and `article_counts` is indexed by row; both are
    overwritten. Averaging never increases the maximum, so a cluster with no positive margin is final.
    """
    row_count = len(article_counts)
    clusters, chain, is_active = np.arange(row_count), np.empty(row_count, np.int64), np.ones(row_count, np.bool_)
    for start in range(row_count):
        chain[0], length = start, 1
        while is_active[start]:
            length = max(length, 1)
            top, previous = chain[length - 1], chain[length - 2] if length > 1 else -1
            nearest, max_margin = previous, margins[top, previous] if length > 1 else 0.0
            for other in range(row_count):
                if margins[top, other] > max_margin and is_active[other] and other != top:
                    nearest, max_margin = other, margins[top, other]
            if nearest < 0:
                is_active[top] = False
            elif nearest != previous:
                chain[length] = nearest
                length += 1
            else:
                target, source = min(top, nearest), max(top, nearest)
                fraction = article_counts[source] / (article_counts[target] + article_counts[source])
                for other in range(row_count):
                    margins[target, other] = _interpolate_pair(
                        (margins[target, other], margins[source, other]), fraction
                    )
                    margins[other, target] = margins[target, other]
                    if clusters[other] == source:
                        clusters[other] = target
                article_counts[target] += article_counts[source]
                is_active[source] = False
                length -= 2
    return clusters
