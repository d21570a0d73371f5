"""A feed-forward network with one hidden layer of rectified linear units."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.kernels import kernel, no_alloc_kernel


class Network(NamedTuple):
    """float32 weights. The last row of each matrix is its bias."""

    hidden: FloatArray  # indexed by (input, unit)
    output: FloatArray  # indexed by (unit, output)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], prefix: str) -> Self:
        """Return the network that `to_arrays(prefix)` stored in `arrays`."""
        return cls(arrays[f"{prefix}_hidden"], arrays[f"{prefix}_output"])

    def to_arrays(self, prefix: str) -> dict[str, FloatArray]:
        """Return the weights under keys that start with `prefix`, for an `.npz` file."""
        return {f"{prefix}_hidden": self.hidden, f"{prefix}_output": self.output}

    def predict_logits(self, inputs: FloatArray) -> FloatArray:
        """Return the logits, indexed by (example, output), of the float32 `inputs`, indexed by (example, input)."""
        return _apply_network(self, inputs)


def compute_sigmoid(logits: FloatArray) -> FloatArray:
    """Return the probability for each element of `logits`."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


@kernel
def _apply_network(network: Network, inputs: FloatArray) -> FloatArray:
    """Return `network.predict_logits(inputs)`."""
    units = apply_layer(inputs, network.hidden)
    for row in range(len(units)):
        for unit in range(units.shape[1]):
            units[row, unit] = max(units[row, unit], np.float32(0))
    return apply_layer(units, network.output)


@kernel
def apply_layer(inputs: FloatArray, weights: FloatArray) -> FloatArray:
    """Return `inputs @ weights[:-1] + weights[-1]`, summed in a fixed order so that no BLAS library affects it."""
    outputs = np.empty((len(inputs), weights.shape[1]), np.float32)
    for row in range(len(inputs)):
        for unit in range(weights.shape[1]):
            outputs[row, unit] = weights[-1, unit]
        accumulate_layer(inputs[row], weights, outputs[row])
    return outputs


@no_alloc_kernel
def accumulate_layer(inputs: FloatArray, weights: FloatArray, sums: FloatArray) -> None:
    """Add the product of the vector `inputs` and the first rows of `weights` to `sums`."""
    remainder = len(inputs) % 2
    for unit in range(len(sums) if remainder else 0):
        sums[unit] += inputs[0] * weights[0, unit]
    for column in range(remainder, len(inputs), 2):  # two columns at a time halve the loads and stores
        first, second = inputs[column], inputs[column + 1]
        for unit in range(len(sums)):
            sums[unit] = sums[unit] + first * weights[column, unit] + second * weights[column + 1, unit]
