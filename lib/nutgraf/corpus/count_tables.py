"""Sums by key. A count table has a 64-bit `key`, count columns, and columns that the key determines."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from nutgraf.numeric.arrays import HashArray, IntArray, factorize_keys
from nutgraf.text.corpus_statistics import CorpusStatistics

DOCUMENT_COUNT_SCHEMA = "key long, documents long"
COUNT_COLUMNS = ("documents", "occurrences")
ARTICLE_COUNT_KEY = 0  # the key of the row of a stem count table that counts the articles
MAX_STEMS = 2**21
_COMPACTION_ROWS = 4_000_000


class CountAccumulator:
    """Sums count tables incrementally. `row_count` is an upper bound on the number of distinct keys so far."""

    def __init__(self) -> None:
        self._tables: list[pa.Table] = []
        self.row_count = self._compacted_row_count = 0

    def add(self, count_table: pa.Table) -> None:
        """Add the rows of `count_table` to the sum."""
        self._tables.append(count_table)
        self.row_count += len(count_table)
        if self.row_count >= 2 * self._compacted_row_count + _COMPACTION_ROWS:  # doubling keeps the work linear
            self._tables = [_sum_by_key(self._tables)]
            self.row_count = self._compacted_row_count = len(self._tables[0])

    def flush(self) -> list[pa.Table]:
        """Return a list of one table with a summed row per key, or an empty list if nothing was added, and reset."""
        tables, self._tables = self._tables, []
        self.row_count = self._compacted_row_count = 0
        return [_sum_by_key(tables)] if tables else []


def sum_count_tables(count_tables: Iterable[pa.Table]) -> list[pa.Table]:
    """Return a list of one table that sums `count_tables` by key, or an empty list if there are none."""
    accumulator = CountAccumulator()
    for count_table in count_tables:
        accumulator.add(count_table)
    return accumulator.flush()


def _sum_by_key(count_tables: list[pa.Table]) -> pa.Table:
    """Return one row per key of `count_tables`, with COUNT_COLUMNS summed and the first value of other columns."""
    table = pa.concat_tables(count_tables)
    ids, first_indices = factorize_keys(table["key"].to_numpy().astype(np.uint64))
    is_first = np.zeros(len(table), np.bool_)
    is_first[first_indices] = True
    is_first = pa.array(is_first)
    return pa.table(
        {
            name: np.bincount(ids, column.to_numpy()).astype(np.int64)
            if name in COUNT_COLUMNS
            else column.filter(is_first)
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
    )


def build_stem_count_table(keys: HashArray, document_counts: IntArray, article_count: int) -> pa.Table:
    """Return a count table of the stem `keys` and their `document_counts`, plus a row for `article_count`."""
    keys = np.append(keys, np.uint64(ARTICLE_COUNT_KEY))
    return pa.table(
        {"key": keys.view(np.int64), "documents": np.append(document_counts, article_count).astype(np.int64)}
    )


def drop_singletons(stem_counts: pa.Table) -> pa.Table:
    """Return the `key` and `documents` of `stem_counts` without the stems that occur in one article.

    An absent stem is treated as occurring in one article. The ARTICLE_COUNT_KEY row is always retained.
    """
    is_retained = (stem_counts["documents"].to_numpy() > 1) | (stem_counts["key"].to_numpy() == ARTICLE_COUNT_KEY)
    return stem_counts.select(["key", "documents"]).filter(is_retained)


def concatenate_counts(count_tables: Sequence[pa.Table]) -> tuple[HashArray, IntArray]:
    """Return the `key` and `documents` columns of `count_tables`, each concatenated into an array."""
    keys, document_counts = (
        np.concatenate([np.empty(0, np.int64), *(count_table[name].to_numpy() for count_table in count_tables)])
        for name in ("key", "documents")
    )
    return keys.view(np.uint64), document_counts


def build_corpus_statistics(
    keys: HashArray, document_counts: IntArray, boilerplate_hashes: HashArray | None = None
) -> CorpusStatistics:
    """Return the statistics for the stem `keys`, their `document_counts` and optional `boilerplate_hashes`.

    `keys` includes ARTICLE_COUNT_KEY, whose count is the number of articles.
    """
    is_stem = keys != ARTICLE_COUNT_KEY
    order = keys[is_stem].argsort()
    sorted_hashes = np.empty(0, np.uint64) if boilerplate_hashes is None else np.sort(boilerplate_hashes)
    return CorpusStatistics(
        int(document_counts.max(initial=0)), keys[is_stem][order], document_counts[is_stem][order], sorted_hashes
    )
