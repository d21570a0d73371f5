"""The neural network that predicts the probability that a reference contains a concept, and its file format."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from nutgraf.methods.learned.concept_aggregates import AGGREGATE_COUNT
from nutgraf.methods.learned.concept_features import (
    FEATURE_COUNT,
    FIXED_POINT_SCALE,
    INPUT_COUNT,
    PRIOR_OFFSET,
    WORD_FEATURE_COUNT,
    Concepts,
    quantize_features,
)
from nutgraf.numeric import npz
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.numeric.package_data import resolve_package_file

FILE_NAME = "model.npz"
FORMAT_VERSION = 2  # also covers the column layout of `concept_features`; version 1 has FEATURE_COUNT inputs
PACKAGED_MODEL_FILE = resolve_package_file(f"methods/learned/{FILE_NAME}")
WEIGHT_SCALE = 512


@dataclass(frozen=True)
class Model:
    """A multilayer perceptron with one hidden layer of rectified linear units, in fixed point.

    Features, weights and all sums are integers in the range that floats represent exactly, so the result does not
    depend on the BLAS library, its thread count or the processor.
    """

    hidden: FloatArray  # weights indexed by (feature, hidden unit), in units of 1 / WEIGHT_SCALE
    thresholds: FloatArray  # by hidden unit, in units of 1 / (FIXED_POINT_SCALE * WEIGHT_SCALE)
    output: FloatArray  # weights by hidden unit, in units of 1 / WEIGHT_SCALE
    bias: float

    def predict_probabilities(self, inputs: FloatArray) -> FloatArray:
        """Return, for each row of `inputs` (see `Concepts.build_inputs`), the probability of being in a reference."""
        hidden_sums = inputs @ self.hidden[: inputs.shape[1]]  # absent trailing columns are 0
        return _apply_output_layer(hidden_sums, self.thresholds, self.output.astype(np.int32), self.bias)

    def predict_concepts(self, concepts: Concepts) -> FloatArray:
        """Return `predict_probabilities(concepts.build_inputs())`, multiplying each word's features only once."""
        word_weights, aggregate_weights, constant_weights = self._factorized_weights
        word_sums = quantize_features(concepts.word_features) @ word_weights
        bigram_sums = quantize_features(concepts.bigram_features) @ aggregate_weights
        word_ids = concepts.first_word_ids, concepts.second_word_ids
        hidden_sums = _combine_sums(word_sums, bigram_sums, *word_ids, concepts.cluster_features, constant_weights)
        if concepts.update_features is not None:
            hidden_sums += quantize_features(concepts.update_features) @ self.hidden[FEATURE_COUNT:PRIOR_OFFSET]
        return _apply_output_layer(hidden_sums, self.thresholds, self.output.astype(np.int32), self.bias)

    @cached_property
    def _factorized_weights(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the weights of a word's features, of a concept's aggregates, and of the cluster and bigram flag.

        The first has three blocks of hidden units: as a concept, as a bigram's first word, and as its second.
        """
        ends = np.cumsum((AGGREGATE_COUNT, WORD_FEATURE_COUNT, WORD_FEATURE_COUNT))
        aggregates, first, second, constants = np.split(self.hidden[:FEATURE_COUNT], ends)
        own = first + second
        own[:AGGREGATE_COUNT] += aggregates
        return np.hstack((own, first, second)), aggregates, constants

    def save(self, file: IO[bytes]) -> None:
        """Write the model to the binary stream `file` as a versioned, compressed .npz archive."""
        np.savez_compressed(
            file,
            format_version=FORMAT_VERSION,
            hidden=self.hidden,
            thresholds=self.thresholds,
            output=self.output,
            bias=self.bias,
        )


@kernel
def _combine_sums(
    word_sums: FloatArray,
    bigram_sums: FloatArray,
    first_word_ids: IntArray,
    second_word_ids: IntArray,
    cluster_features: FloatArray,
    constant_weights: FloatArray,
) -> FloatArray:
    """Return the hidden layer's sums by (concept, unit), from the products with `Model._factorized_weights`."""
    word_count, unit_count = len(word_sums), bigram_sums.shape[1]
    sums, constants = (
        np.empty((word_count + len(bigram_sums), unit_count), np.float32),
        np.zeros(unit_count, np.float32),
    )
    for feature, value in enumerate(quantize_features(cluster_features.reshape(1, -1))[0]):
        for unit in range(unit_count):
            constants[unit] += value * constant_weights[feature, unit]
    for word in range(word_count):
        for unit in range(unit_count):
            sums[word, unit] = word_sums[word, unit] + constants[unit]
    for unit in range(unit_count):
        constants[unit] += FIXED_POINT_SCALE * constant_weights[-1, unit]
    for bigram in range(len(bigram_sums)):
        first, second = (
            word_sums[first_word_ids[bigram], unit_count:],
            word_sums[second_word_ids[bigram], 2 * unit_count :],
        )
        for unit in range(unit_count):
            sums[word_count + bigram, unit] = bigram_sums[bigram, unit] + first[unit] + second[unit] + constants[unit]
    return sums


@kernel
def _apply_output_layer(
    hidden_sums: FloatArray, thresholds: FloatArray, output_weights: IntArray, bias: float
) -> FloatArray:
    """Return a probability per concept by applying ReLU, the output layer and a sigmoid to `hidden_sums`.

    `hidden_sums` is indexed by (concept, hidden unit); `thresholds` and `output_weights` by hidden unit.
    """
    probabilities = np.empty(len(hidden_sums))
    for concept in range(len(hidden_sums)):
        logit_sum = 0
        for unit in range(len(output_weights)):
            logit_sum += (
                np.int32(max(hidden_sums[concept, unit] - thresholds[unit], np.float32(0))) * output_weights[unit]
            )
        probabilities[concept] = 1 / (1 + np.exp(-logit_sum / (FIXED_POINT_SCALE * WEIGHT_SCALE**2) - bias))
    return probabilities


def resolve_model_file(path: str | None) -> Path:
    """Return the model file for `path`, which is a file, a directory, or None for the packaged model."""
    return npz.resolve_artifact_file(path, FILE_NAME) if path else PACKAGED_MODEL_FILE


def load_model(path: str | None) -> Model:
    """Return the model at `path`, which is a file, a directory, or None for the packaged model.

    Raise InputError if the file is missing, invalid or of a newer format version.
    """
    return _read_model(path) if path else _load_packaged_model()


@cache
def _load_packaged_model() -> Model:
    """Return the packaged model, without checking again whether its file has changed."""
    return _read_model(None)


def _read_model(path: str | None) -> Model:
    """Return the model at `path`, as in `load_model`."""
    error_message = (
        f"`model` {path!r} is not a valid model: expected {FILE_NAME}, "
        "or an output directory of `nutgraf train` that contains it"
    )
    return npz.load_npz(resolve_model_file(path), FORMAT_VERSION, _deserialize_model, error_message)


def _deserialize_model(arrays: Mapping[str, Any]) -> Model:
    """Return the model stored in `arrays`, which maps the keys that `Model.save` writes to their arrays."""
    input_count = FEATURE_COUNT if arrays["format_version"] == 1 else INPUT_COUNT
    hidden = np.pad(arrays["hidden"].reshape(input_count, -1), ((0, INPUT_COUNT - input_count), (0, 0)))
    return Model(hidden, arrays["thresholds"], arrays["output"], float(arrays["bias"]))
