"""The trained weights that rank a cluster's titles and sentences, and the endings of a compressed sentence."""

from functools import cache
from typing import NamedTuple

import numpy as np

from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.network import Network
from nutgraf.numeric.package_data import resolve_package_file

MODEL_FILE = resolve_package_file("headlines/model.npz")  # written by scripts/rebuild_headline_model.py
FORMAT_VERSION = 1


class HeadlineModel(NamedTuple):
    """All the models give log odds."""

    candidate_network: Network  # that a title or sentence states the main event
    ending_weights: FloatArray  # by feature id: that a prefix of a sentence is a complete headline
    defect_weights: dict[str, float]  # added to the latter, by the name that `find_defect` returns; never positive


@cache
def load_model() -> HeadlineModel:
    """Return the model in MODEL_FILE."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        defects = dict(zip(arrays["defect_names"].tolist(), arrays["defect_weights"].tolist(), strict=True))
        return HeadlineModel(Network.from_arrays(arrays, "candidate"), arrays["ending_weights"], defects)
