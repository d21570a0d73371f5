"""The networks of the default method. Their outputs are named in `search`."""

from functools import cache
from typing import IO, NamedTuple

import numpy as np

from nutgraf.numeric.network import Network
from nutgraf.numeric.package_data import resolve_package_file

MODEL_FILE = resolve_package_file("methods/composition/model.npz")
FORMAT_VERSION = 1


class CompositionModel(NamedTuple):
    opener_network: Network  # reads `CandidateTables.inputs`
    step_network: Network  # reads the step features of a later sentence, and then the same

    def save(self, file: IO[bytes]) -> None:
        """Write the model to `file` as plain arrays."""
        arrays = self.opener_network.to_arrays("opener") | self.step_network.to_arrays("step")
        np.savez_compressed(file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)


@cache
def load_composition_model() -> CompositionModel:
    """Return the packaged model."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        return CompositionModel(Network.from_arrays(arrays, "opener"), Network.from_arrays(arrays, "step"))
