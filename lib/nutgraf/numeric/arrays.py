"""Array type aliases, ragged arrays, factorization and row hashing."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.kernels import kernel, no_alloc_kernel

IntArray = NDArray[np.signedinteger[Any]]
HashArray = NDArray[np.uint64]
FloatArray = NDArray[np.floating[Any]]
BoolArray = NDArray[np.bool_]

# Fibonacci hashing: multiplying by 2^64 / golden ratio distributes any key over the high bits.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class RaggedArray(NamedTuple):
    """Variable-length rows of ids, usually one per sentence: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: IntArray
    offsets: IntArray

    def get_row(self, index: int) -> IntArray:
        """Return the values of row `index`, as a view."""
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def get_row_sizes(self) -> IntArray:
        """Return the number of values in each row."""
        return self.offsets[1:] - self.offsets[:-1]

    def get_row_indices(self) -> IntArray:
        """Return the row index of each element of `values`."""
        return np.arange(len(self.offsets) - 1).repeat(self.get_row_sizes())

    def sum_weights(self, weights: NDArray[Any]) -> FloatArray:
        """Return, for each row, the sum of the `weights` of its ids. `weights` is indexed by id."""
        return _sum_row_weights(self.values, self.offsets, weights.astype(np.float64, copy=False))

    def select_distinct(self, row_indices: IntArray, id_mask: BoolArray) -> RaggedArray:
        """Return the rows at `row_indices`, each deduplicated and reduced to the ids that are true in `id_mask`."""
        return RaggedArray(
            *_select_distinct(self.values, self.offsets, row_indices.astype(np.int64, copy=False), id_mask)
        )

    def count_rows_per_id(self, id_count: int, row_groups: IntArray | None = None) -> IntArray:
        """Return, for each of `id_count` ids, the number of rows that contain it.

        With `row_groups`, an ascending group index for each row, count groups instead of rows.
        """
        return count_groups_per_id(
            self.values, self.offsets, np.arange(len(self.offsets) - 1) if row_groups is None else row_groups, id_count
        )


@kernel
def factorize_keys(keys: HashArray) -> tuple[IntArray, IntArray]:
    """Return the id of each of `keys`, and by id the index of its first occurrence.

    Equal keys have equal ids, numbered from 0 in order of first occurrence.
    """
    bits = 4
    while 1 << bits < 2 * len(keys):
        bits += 1
    slots = np.zeros(1 << bits, np.int32)  # id + 1, by open addressing
    ids = np.empty(len(keys), np.int32)
    first_indices = np.empty(len(keys), np.int32)
    id_count = 0
    for i in range(len(keys)):
        slot = np.int64((keys[i] * HASH_MULTIPLIER) >> np.uint64(64 - bits))
        while slots[slot] and keys[first_indices[slots[slot] - 1]] != keys[i]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            first_indices[id_count] = i
            id_count += 1
            slots[slot] = id_count
        ids[i] = slots[slot] - 1
    return ids, first_indices[:id_count]


@kernel
def hash_rows(values: IntArray, offsets: IntArray, keys: HashArray) -> HashArray:
    """Return an order-sensitive hash of each row of the ragged array (`values`, `offsets`).

    `keys` holds the hash of each id, and is indexed by id. An empty row has the hash 0.
    """
    hashes = np.zeros(len(offsets) - 1, np.uint64)
    for row in range(len(hashes)):
        for i in range(offsets[row], offsets[row + 1]):
            hashes[row] = (hashes[row] ^ (hashes[row] >> np.uint64(29)) ^ keys[values[i]]) * HASH_MULTIPLIER
    return hashes


@kernel
def _sum_row_weights(values: IntArray, offsets: IntArray, weights: FloatArray) -> FloatArray:
    """Return by row of (`values`, `offsets`) the sum of its ids' `weights`."""
    sums = np.zeros(len(offsets) - 1)
    for row in range(len(sums)):
        for i in range(offsets[row], offsets[row + 1]):
            sums[row] += weights[values[i]]
    return sums


@kernel
def _select_distinct(
    values: IntArray, offsets: IntArray, row_indices: IntArray, id_mask: BoolArray
) -> tuple[IntArray, IntArray]:
    """Return the values and offsets of the rows at `row_indices`, with only their distinct ids in `id_mask`."""
    capacity = 0
    for row in row_indices:
        capacity += offsets[row + 1] - offsets[row]
    selected_ids = np.empty(capacity, np.int32)
    selected_offsets = np.zeros(len(row_indices) + 1, np.int64)
    last_seen = np.zeros(len(id_mask), np.int32)
    selected_count = 0
    for output_row, row in enumerate(row_indices):
        for i in range(offsets[row], offsets[row + 1]):
            if id_mask[values[i]] and last_seen[values[i]] != output_row + 1:
                last_seen[values[i]] = output_row + 1
                selected_ids[selected_count] = values[i]
                selected_count += 1
        selected_offsets[output_row + 1] = selected_count
    return selected_ids[:selected_count], selected_offsets


@kernel
def count_groups_per_id(values: IntArray, offsets: IntArray, row_groups: IntArray, id_count: int) -> IntArray:
    """Return by id the number of groups that contain it. `row_groups` is the ascending group index of each row."""
    counts = np.zeros(id_count, np.int64)
    last_seen = np.zeros(id_count, np.int32)
    for row in range(len(row_groups)):
        for i in range(offsets[row], offsets[row + 1]):
            counts[values[i]] += last_seen[values[i]] != row_groups[row] + 1
            last_seen[values[i]] = row_groups[row] + 1
    return counts


@no_alloc_kernel
def divide_by_maximum(values: FloatArray) -> None:
    """Divide the non-negative `values` by their maximum, in place, unless all are 0."""
    maximum = 0.0
    for value in values:
        maximum = max(maximum, value)
    for i in range(len(values) if maximum else 0):
        values[i] /= maximum
