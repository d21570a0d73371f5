"""Features of English words and bigrams from a news archive: how common each is, and how typical of leads and titles.

The packaged table holds hashes and no text. scripts/rebuild_priors.py writes it.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.arrays import HASH_MULTIPLIER, FloatArray, HashArray
from nutgraf.numeric.package_data import resolve_package_file

PRIORS_FILE = resolve_package_file("methods/learned/priors-v1.npz")
PRIOR_COUNT = 3  # each is 0 for an n-gram that is not in the table
PRIOR_SCALE = 32  # stored values are in units of 1 / PRIOR_SCALE


def hash_bigrams(first_keys: HashArray, second_keys: HashArray) -> HashArray:
    """Return the key of each bigram, given the stem hashes of its words in `first_keys` and `second_keys`."""
    return first_keys * HASH_MULTIPLIER + second_keys


def truncate_keys(keys: HashArray) -> NDArray[np.uint32]:
    """Return the 32 bits of each of the 64-bit `keys` that the table stores."""
    return (keys >> np.uint64(32)).astype(np.uint32)


def look_up_priors(keys: HashArray) -> FloatArray:
    """Return a row of PRIOR_COUNT features for each of `keys`, which are stem hashes or come from `hash_bigrams`.

    A key that is not in the table gets a row of zeros.
    """
    table_keys, values = _load_table()
    short_keys = truncate_keys(keys)
    rows = np.minimum(table_keys.searchsorted(short_keys), len(table_keys) - 1)
    return values.take(rows, axis=0) * (table_keys[rows] == short_keys)[:, None] * np.float32(1 / PRIOR_SCALE)


@cache
def _load_table() -> tuple[NDArray[np.uint32], NDArray[np.int8]]:
    """Return the sorted keys of the packaged table, and its values indexed by (key, feature)."""
    with np.load(PRIORS_FILE) as arrays:
        return arrays["key_deltas"].cumsum(dtype=np.uint32), arrays["values"].T.copy()
