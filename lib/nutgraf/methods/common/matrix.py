"""The sparse sentence-by-term matrix."""

from typing import Any, Literal, NamedTuple

import numpy as np

from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray
from nutgraf.numeric.kernels import kernel

Weighting = Literal["binary", "counts", "tf-idf"]


class Matrix(NamedTuple):
    """A sparse matrix in CSR form with explicit row indices.

    Entry i is `values[i]`, at row `rows[i]` and column `terms[i]`. Row r has entries `offsets[r]:offsets[r + 1]`.
    """

    rows: IntArray
    terms: IntArray
    values: FloatArray
    offsets: IntArray
    column_count: int

    @classmethod
    def from_term_counts(cls, table: RaggedArray, row_indices: IntArray, term_mask: BoolArray) -> Matrix:
        """Return the matrix that counts each term id in each of the rows `row_indices` of `table`.

        Only the terms marked in `term_mask` (by term id) are counted.
        """
        return cls(*_count_terms(table.values, table.offsets, row_indices, term_mask), len(term_mask))

    @property
    def row_count(self) -> int:
        """Return the number of rows."""
        return len(self.offsets) - 1

    def get_row_terms(self, row: int) -> IntArray:
        """Return the term ids of the stored entries of `row`."""
        return self.terms[self.offsets[row] : self.offsets[row + 1]]

    def get_row(self, row: int) -> FloatArray:
        """Return `row` as a dense vector indexed by term id."""
        dense = np.zeros(self.column_count)
        dense[self.get_row_terms(row)] = self.values[self.offsets[row] : self.offsets[row + 1]]
        return dense

    def binarize_values(self) -> Matrix:
        """Return a copy in which every stored entry is 1."""
        return self._replace(values=np.ones(len(self.values)))

    def scale_columns(self, term_weights: FloatArray) -> Matrix:
        """Return a copy with each column multiplied by its element of `term_weights`."""
        return self._replace(values=self.values * term_weights[self.terms])

    def normalize_rows(self) -> Matrix:
        """Return a copy with every nonzero row scaled to L2 norm 1."""
        norms = np.sqrt(self._replace(values=self.values**2).dot(np.ones(self.column_count)))
        return self._replace(values=divide_or_zero(self.values, norms[self.rows]))

    def dot(self, term_weights: FloatArray) -> FloatArray:
        """Return the product of the matrix with the vector `term_weights` (by term id), indexed by row."""
        return _multiply_sparse(self.rows, self.terms, self.values, term_weights, self.row_count)

    def sum_columns(self) -> FloatArray:
        """Return the sum of each column, by term id."""
        return _multiply_sparse(self.terms, self.rows, self.values, np.ones(self.row_count), self.column_count)

    def compute_gram_matrix(self) -> FloatArray:
        """Return the dot product of every pair of rows, as an exactly symmetric float32 matrix."""
        return _compute_gram_matrix(self.rows, self.terms, self.values, self.row_count, self.column_count)


def divide_or_zero(values: FloatArray, divisors: FloatArray | np.floating | float) -> FloatArray:
    """Return `values / divisors`, with 0 where a divisor is 0. `values` must be 0 wherever its divisor is."""
    return values / (divisors + (divisors == 0))


def normalize_by_max(scores: FloatArray) -> FloatArray:
    """Return the non-negative `scores` divided by their maximum; all zeros stay zeros."""
    return divide_or_zero(scores, scores.max(initial=0))


def normalize_vector(vector: FloatArray) -> FloatArray:
    """Return `vector` scaled to L2 norm 1; a zero vector stays zero."""
    return divide_or_zero(vector, np.sqrt(np.square(vector).sum()))


@kernel
def _count_terms(
    values: IntArray, offsets: IntArray, row_indices: IntArray, term_mask: BoolArray
) -> tuple[Any, Any, FloatArray, IntArray]:
    """Count the terms of `term_mask` in the rows `row_indices` of the ragged array (`values`, `offsets`).

    Returns the rows, terms, values and offsets of a `Matrix`. The indices are unsigned, so that numba omits its check
    for negative indices.
    """
    capacity = 0
    for row in row_indices:
        capacity += offsets[row + 1] - offsets[row]
    rows, terms, counts = np.zeros(capacity, np.uint32), np.zeros(capacity, np.uint32), np.zeros(capacity)
    output_offsets = np.zeros(len(row_indices) + 1, np.int64)
    entry_ends = np.zeros(len(term_mask), np.int64)  # by term: the index of its latest entry, plus 1
    entry_count = 0
    for row in range(len(row_indices)):
        for i in range(offsets[row_indices[row]], offsets[row_indices[row] + 1]):
            term = values[i]
            if term_mask[term]:
                if entry_ends[term] <= output_offsets[row]:
                    rows[entry_count], terms[entry_count] = row, term
                    entry_count += 1
                    entry_ends[term] = entry_count
                counts[entry_ends[term] - 1] += 1
        output_offsets[row + 1] = entry_count
    return rows[:entry_count], terms[:entry_count], counts[:entry_count], output_offsets


@kernel
def _multiply_sparse(
    targets: IntArray, sources: IntArray, values: FloatArray, vector: FloatArray, size: int
) -> FloatArray:
    """Return the product, of length `size`, of a sparse matrix and `vector`.

    Entry i of the matrix is `values[i]`, at row `targets[i]` and column `sources[i]`.
    """
    sums = np.zeros(size)
    for i in range(len(values)):
        sums[targets[i]] += values[i] * vector[sources[i]]
    return sums


@kernel
def _compute_gram_matrix(
    rows: IntArray, terms: IntArray, values: FloatArray, row_count: int, column_count: int
) -> FloatArray:
    """Return the float32 dot products of all row pairs of the sparse matrix (`rows`, `terms`, `values`).

    Visits only pairs of entries with the same term, through a linked list of the entries of each term.
    """
    products = np.zeros((row_count, row_count), np.float32)
    list_heads, previous_entries = (
        np.zeros(column_count, np.int64),
        np.zeros(len(values), np.int64),
    )  # entry + 1; 0 for none
    for i in range(len(values)):
        previous_entries[i], list_heads[terms[i]] = list_heads[terms[i]], i + 1
        row, link = products[rows[i]], i + 1
        while link:
            row[rows[link - 1]] += values[i] * values[link - 1]
            link = previous_entries[link - 1]
    for i in range(row_count):
        for j in range(i):
            products[j, i] = products[i, j]
    return products
