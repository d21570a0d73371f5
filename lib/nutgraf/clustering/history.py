"""What a feed's runs share besides its stories: a clock in article time, and the document frequencies so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pyarrow as pa

from nutgraf.corpus.count_tables import ARTICLE_COUNT_KEY, MAX_STEMS
from nutgraf.numeric.arrays import HashArray, IntArray
from nutgraf.text.corpus_statistics import CorpusStatistics

STEM_SCHEMA = pa.schema({"key": pa.uint64(), "documents": pa.int64(), "last_day": pa.int32()})
_EPOCH = date(1970, 1, 1)
_MAX_STEP_DAYS = 3  # between consecutive dates past the median that the clock follows
_MAX_UNCONFIRMED_JUMP_DAYS = 365
_MIN_CONFIRMING_ARTICLES = 3


@dataclass(frozen=True)
class History:
    """A feed after some runs. `window` is the setting, and `day` the clock, in days since 1970.

    Until `has_dates`, the clock counts the runs. `day_shift` converts the days that the previous run stored to this
    clock, and is nonzero only in the run that has the first date.
    """

    window: int
    article_count: int = 0
    day: int = 0
    has_dates: bool = False
    day_shift: int = 0
    stems: pa.Table = field(default_factory=STEM_SCHEMA.empty_table)  # sorted by `key`

    @property
    def first_open_day(self) -> int:
        """The earliest day on which an open story can have had its last article."""
        return self.day - self.window

    def advance_clock(self, date_counts: Mapping[str | None, int]) -> History:
        """Return the history after a run whose new articles have the `date_counts`, keyed by ISO date or None."""
        days = {convert_to_day(text): count for text, count in date_counts.items() if text}
        if self.has_dates and sum(days.values()) < _MIN_CONFIRMING_ARTICLES:
            max_day = self.day + max(_MAX_UNCONFIRMED_JUMP_DAYS, self.window)
            days = {day: count for day, count in days.items() if day <= max_day}
        day = self._find_current_day(days) if days else self.day + (bool(date_counts) and not self.has_dates)
        day_shift = day - self.day - 1 if days and not self.has_dates else 0
        article_count = self.article_count + sum(date_counts.values())
        return History(self.window, article_count, day, self.has_dates or bool(days), day_shift, self.stems)

    def _find_current_day(self, day_counts: Mapping[int, int]) -> int:
        """Return the last of `day_counts` that short steps reach from the median, so a mistyped date has no effect.

        `day_counts` maps days since 1970 to article counts, and a step is at most _MAX_STEP_DAYS. Once `has_dates`, the
        result is before the current clock only if the median is before the window: then the clock may be what is wrong.
        """
        days = sorted(day_counts)
        totals = np.cumsum([day_counts[day] for day in days])
        current_day = days[totals.searchsorted(totals[-1] / 2)]
        if self.has_dates and current_day >= self.first_open_day:
            current_day = max(current_day, self.day)
        for day in days:
            if current_day < day <= current_day + _MAX_STEP_DAYS:
                current_day = day
        return current_day

    def add_stems(self, keys: HashArray, document_counts: IntArray) -> History:
        """Return the history with this run's `document_counts` of the stem `keys`, after `advance_clock`.

        A stem is forgotten once it has been absent for one window per article that used it.
        """
        is_stem = keys != ARTICLE_COUNT_KEY
        old_keys, old_counts, old_days = (column.to_numpy() for column in self.stems.columns)
        all_keys, indices = np.unique(np.append(old_keys, keys[is_stem]), return_inverse=True)
        counts = np.bincount(indices, np.append(old_counts, document_counts[is_stem])).astype(np.int64)
        days = np.empty(len(all_keys), np.int32)
        days[indices[: len(old_keys)]] = np.minimum(old_days + self.day_shift, self.day)
        days[indices[len(old_keys) :]] = self.day
        (kept_indices,) = (self.day - days <= self.window * counts).nonzero()
        kept_indices = np.sort(kept_indices[np.lexsort((-days[kept_indices], -counts[kept_indices]))[:MAX_STEMS]])
        return replace(self, stems=pa.table([a[kept_indices] for a in (all_keys, counts, days)], STEM_SCHEMA))

    def build_statistics(self) -> CorpusStatistics:
        """Return the document frequencies of the stems that more than one article has used."""
        keys, counts = self.stems["key"].to_numpy(), self.stems["documents"].to_numpy()
        return CorpusStatistics(self.article_count, keys[counts > 1], counts[counts > 1], np.empty(0, np.uint64))


def convert_to_day(iso_date: str) -> int:
    """Return the number of days from 1970-01-01 to `iso_date`."""
    return (date.fromisoformat(iso_date) - _EPOCH).days
