"""Leading singular vectors by the Lanczos iteration, which is much cheaper than a full decomposition."""

from collections.abc import Iterator

import numpy as np

from nutgraf.methods.common.matrix import Matrix
from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.kernels import kernel

_STEP_COUNTS = (28, 64, 160, 400)  # each is used only after the converged vectors of the previous one are consumed
_TOLERANCE = 1e-4  # on a vector's residual, relative to its eigenvalue
_EPSILON = 1e-9


def iterate_singular_vectors(matrix: Matrix) -> Iterator[FloatArray]:
    """Yield the left singular vectors of `matrix` (indexed by row) by descending singular value.

    Stops at the rank, or after about a hundred vectors. As with any Lanczos iteration, a repeated singular value may
    yield fewer vectors than its multiplicity.
    """
    from scipy.linalg import eigh_tridiagonal

    yielded_count = 0
    for step_count in _STEP_COUNTS:
        basis, diagonal, off_diagonal = _run_lanczos_steps(matrix, min(step_count, matrix.row_count))
        eigenvalues, eigenvectors = eigh_tridiagonal(
            diagonal, off_diagonal[:-1], check_finite=False, lapack_driver="stev"
        )
        for eigenvalue, eigenvector in zip(
            eigenvalues[::-1][yielded_count:], eigenvectors.T[::-1][yielded_count:], strict=True
        ):
            if eigenvalue < _EPSILON:
                return
            if abs(off_diagonal[-1] * eigenvector[-1]) > _TOLERANCE * eigenvalue:
                break
            yield (eigenvector[:, None] * basis).sum(axis=0)
            yielded_count += 1
        if step_count >= matrix.row_count:
            return


@kernel
def _run_lanczos_steps(matrix: Matrix, step_count: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Run `step_count` Lanczos steps on A A', where A is `matrix`.

    Returns the orthonormal basis (indexed by [step, row]), and the diagonal and off-diagonal of A A' in that basis.
    """
    rows, terms, values, offsets, column_count = matrix
    basis, diagonal, off_diagonal = (
        np.zeros((step_count + 1, len(offsets) - 1)),
        np.zeros(step_count),
        np.zeros(step_count),
    )
    for step in range(step_count):
        current, next_vector, term_sums = basis[step], basis[step + 1], np.zeros(column_count)
        if step == 0 or off_diagonal[step - 1] < _EPSILON:  # start from a pseudo-random vector
            for i in range(len(current)):
                current[i] = np.sin((step + 1.0) * (i + 1.0) ** 2) + 0.5
            _orthonormalize_row(basis, step)
        for i in range(len(values)):
            term_sums[terms[i]] += values[i] * current[rows[i]]
        for i in range(len(values)):
            next_vector[rows[i]] += values[i] * term_sums[terms[i]]
        for i in range(len(current)):
            diagonal[step] += current[i] * next_vector[i]
        for i in range(len(current)):
            next_vector[i] -= diagonal[step] * current[i] + off_diagonal[step - 1] * basis[step - 1, i]
        off_diagonal[step] = _orthonormalize_row(basis, step + 1)
    return basis[:step_count], diagonal, off_diagonal


@kernel
def _orthonormalize_row(basis: FloatArray, row_index: int) -> float:
    """Orthonormalize `basis[row_index]` in place against the earlier rows (Gram-Schmidt).

    Returns the row's norm after orthogonalization and before scaling.
    """
    vector = basis[row_index]
    for earlier_index in range(row_index):
        other, projection = basis[earlier_index], 0.0
        for i in range(len(vector)):
            projection += other[i] * vector[i]
        for i in range(len(vector)):
            vector[i] -= projection * other[i]
    squared_norm = 1e-300
    for i in range(len(vector)):
        squared_norm += vector[i] * vector[i]
    for i in range(len(vector)):
        vector[i] /= np.sqrt(squared_norm)
    return np.sqrt(squared_norm)
