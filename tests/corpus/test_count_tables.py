from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nutgraf.corpus import count_tables

KEYS = st.lists(st.integers(-2, 2), max_size=30)


@given(st.lists(KEYS, min_size=1))
def test_sum_count_tables_matches_counter_with_frequent_compaction(parts):
    schema = pa.schema([("key", pa.int64()), ("ngram", pa.string()), ("documents", pa.int64())])
    tables = [pa.table([keys, list(map(str, keys)), [3] * len(keys)], schema=schema) for keys in parts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(count_tables, "_COMPACTION_ROWS", 2)
        (total,) = count_tables.sum_count_tables(tables)
    counts = Counter(key for keys in parts for key in keys)
    assert sorted(zip(*total.to_pydict().values(), strict=True)) == sorted(
        (k, str(k), 3 * n) for k, n in counts.items()
    )
