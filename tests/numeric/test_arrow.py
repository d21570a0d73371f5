from itertools import groupby, pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nutgraf.numeric import arrow

KEYS = st.lists(st.integers(-2, 2), max_size=30)


@given(st.lists(KEYS, min_size=1), st.integers(0, 1))
def test_unpack_ragged_inverts_pack_ragged_for_any_slice(rows, start):
    values, offsets = np.array([v for row in rows for v in row], np.int64), np.cumsum([0, *map(len, rows)])
    actual = arrow.unpack_ragged(pa.chunked_array([arrow.pack_ragged(values, offsets).slice(start)]), np.int64)
    assert [actual.values[a:b].tolist() for a, b in pairwise(actual.offsets)] == rows[start:]


@given(KEYS.map(sorted), st.integers(1, 5), st.integers(1, 7))
def test_iterate_complete_runs_is_independent_of_batch_size(keys, max_run_length, batch_size):
    runs = [list(run) for _, run in groupby(keys)]
    expected = [run[i : i + max_run_length] for run in runs for i in range(0, len(run), max_run_length)]
    batches = pa.table({"key": pa.array(keys, pa.int64())}).to_batches(batch_size)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrow, "_MIN_TABLE_ROWS", 1)
        actual = list(arrow.iterate_complete_runs(batches, max_run_length))
    assert [table["key"].to_pylist()[a:b] for table, offsets in actual for a, b in pairwise(offsets)] == expected
