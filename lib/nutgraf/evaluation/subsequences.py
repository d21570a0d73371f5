"""The union of longest common subsequences (LCS) for ROUGE-L and ROUGE-W.

A text is an array of token ids with the offsets of its lines. Tie-breaking, and the order of the floating-point
operations that produce ties, follow ROUGE-1.5.5, because a different LCS would give a different union.
"""

import numpy as np

from nutgraf.numeric.kernels import kernel

_BOTH, _REFERENCE, _SUMMARY = 0, 1, 2


@kernel
def _mark_lcs_tokens(
    reference: np.ndarray, summary: np.ndarray, run_weights: np.ndarray, is_marked: np.ndarray
) -> None:
    """Set `is_marked[i]` to 1 for each token i of `reference` in its weighted LCS with `summary`.

    Both texts are arrays of token ids. A run of k consecutive matches has weight `run_weights[k]`.
    """
    row_count, column_count = len(reference), len(summary)
    backpointers = np.empty((row_count, column_count), np.int8)
    lcs_scores = np.zeros(column_count + 1, np.float64)  # one row of the table, overwritten from the left
    run_lengths = np.zeros(column_count + 1, np.int64)
    for i in range(row_count):
        diagonal, run_length = 0.0, run_lengths[0]
        for j in range(column_count):
            above, run_length_above = lcs_scores[j + 1], run_lengths[j + 1]
            if reference[i] == summary[j]:
                lcs_scores[j + 1], run_lengths[j + 1], backpointers[i, j] = (
                    diagonal + run_weights[run_length + 1] - run_weights[run_length],
                    run_length + 1,
                    _BOTH,
                )
            elif above >= lcs_scores[j]:
                run_lengths[j + 1], backpointers[i, j] = 0, _REFERENCE
            else:
                lcs_scores[j + 1], run_lengths[j + 1], backpointers[i, j] = lcs_scores[j], 0, _SUMMARY
            diagonal, run_length = above, run_length_above
    row, column = row_count, column_count
    while row and column:
        backpointer = backpointers[row - 1, column - 1]
        if backpointer == _BOTH:
            is_marked[row - 1] = 1
        row -= backpointer != _SUMMARY
        column -= backpointer != _REFERENCE


@kernel
def count_union_lcs_hits(
    reference: np.ndarray,
    reference_offsets: np.ndarray,
    summary: np.ndarray,
    summary_offsets: np.ndarray,
    remaining_counts: np.ndarray,
    run_weights: np.ndarray,
) -> tuple[int, float]:
    """Return the number of tokens of `reference` in its union LCS with `summary`, and the total weight of their runs.

    Both texts are arrays of token ids, divided into lines by their offsets. `run_weights` is indexed by run length.
    `remaining_counts` holds the summary's count of each token id and is decremented in place, which clips the hits. As
    in the Perl script, a run that ends on a token with no remaining count continues into the next run of its line, or
    is dropped.
    """
    hit_count, total_weight = 0, 0.0
    for reference_line in range(len(reference_offsets) - 1):
        line = reference[reference_offsets[reference_line] : reference_offsets[reference_line + 1]]
        is_marked = np.zeros(len(line) + 1, np.int64)
        for summary_line in range(len(summary_offsets) - 1):
            _mark_lcs_tokens(
                line, summary[summary_offsets[summary_line] : summary_offsets[summary_line + 1]], run_weights, is_marked
            )
        run_length = 0
        for i in range(len(line)):
            if is_marked[i] and remaining_counts[line[i]]:
                remaining_counts[line[i]] -= 1
                hit_count += 1
                run_length += 1
                if not is_marked[i + 1]:
                    total_weight += run_weights[run_length]
                    run_length = 0
    return hit_count, total_weight
