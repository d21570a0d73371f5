"""The date ranker: logistic regression on `date_features`. scripts/rebuild_date_ranker.py trains it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.npz import load_npz
from nutgraf.numeric.package_data import resolve_package_file

FORMAT_VERSION = 1
PACKAGED_RANKER_FILE = resolve_package_file("timelines/date_ranker.npz")


class DateRanker(NamedTuple):
    weights: FloatArray  # by feature
    bias: float

    def predict_probabilities(self, features: FloatArray) -> FloatArray:
        """Return, for each row of `features`, the probability that an editor's timeline lists its day."""
        logits = (features * self.weights).sum(axis=1) + self.bias  # no BLAS, whose summation order varies
        return (1 / (1 + np.exp(-logits))).round(6)

    def save(self, file: Path) -> None:
        """Write this ranker to the `.npz` file `file`."""
        np.savez(file, format_version=FORMAT_VERSION, weights=self.weights, bias=self.bias)


def load_date_ranker(file: Path = PACKAGED_RANKER_FILE) -> DateRanker:
    """Return the ranker in `file`. Raises InputError if it is missing, invalid or of a newer format."""
    return load_npz(file, FORMAT_VERSION, _build_ranker, f"{file} is not a valid date ranker; reinstall nutgraf")


def _build_ranker(arrays: Mapping[str, Any]) -> DateRanker:
    return DateRanker(arrays["weights"], float(arrays["bias"]))
