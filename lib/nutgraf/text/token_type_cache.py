"""A per-process cache of values computed from token types."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nutgraf.numeric.arrays import HASH_MULTIPLIER, HashArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.tokens import Tokens


class TokenTypeCache:
    """A thread-safe cache with one numeric row per surface form. It is cleared when full, which bounds memory."""

    def __init__(
        self, compute: Callable[[list[str]], NDArray[Any]], column_count: int, dtype: type, capacity: int
    ) -> None:
        """Allocate `capacity` rows of `column_count` values; `compute` maps surface forms to one row each."""
        self._compute = compute
        self._rows: NDArray[Any] = np.empty((capacity, column_count), dtype)
        self._slots = np.zeros((2 << (capacity - 1).bit_length(), 2), np.uint64)  # (key, row + 1), by open addressing
        self._row_count = 0
        self._lock = threading.Lock()

    def get_rows(self, tokens: Tokens, type_ids: IntArray) -> NDArray[Any]:
        """Return a copy of the row of each of the distinct `type_ids` of `tokens`, computing the missing rows."""
        if len(type_ids) > len(self._rows):
            return self._compute(tokens.get_surface_forms(type_ids))
        with self._lock:
            if self._row_count + len(type_ids) > len(self._rows):
                self._clear_rows()
            try:
                row_indices, new_indices = _assign_rows(self._slots, tokens.type_hashes.take(type_ids), self._row_count)
                if len(new_indices):
                    self._rows[self._row_count : self._row_count + len(new_indices)] = self._compute(
                        tokens.get_surface_forms(type_ids[new_indices])
                    )
                    self._row_count += len(new_indices)
            except BaseException:  # after an interrupt, slots must not point at rows that were never filled
                self._clear_rows()
                raise
            return self._rows.take(row_indices, axis=0)

    def _clear_rows(self) -> None:
        self._slots[:], self._row_count = 0, 0


@kernel
def _assign_rows(slots: HashArray, keys: HashArray, row_count: int) -> tuple[IntArray, IntArray]:
    """Insert `keys` into the linear-probing hash table `slots`, numbering new rows from `row_count`.

    Return the row index of each key, and the indices in `keys` of the keys that were new.
    """
    row_indices, new_indices = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    new_count, slot_mask = 0, len(slots) - 1
    for i, key in enumerate(keys):
        slot = np.int64((key * HASH_MULTIPLIER) >> np.uint64(40)) & slot_mask
        while slots[slot, 1] and slots[slot, 0] != key:
            slot = (slot + 1) & slot_mask
        if not slots[slot, 1]:
            new_indices[new_count] = i
            new_count += 1
            slots[slot, 0], slots[slot, 1] = key, row_count + new_count
        row_indices[i] = np.int64(slots[slot, 1]) - 1
    return row_indices, new_indices[:new_count]
