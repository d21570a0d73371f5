"""Model fitting: Adam on the cross-entropy between predicted probabilities and targets."""

import numpy as np

from nutgraf.methods.learned.concept_features import FEATURE_COUNT, FIXED_POINT_SCALE, INPUT_COUNT
from nutgraf.methods.learned.model import WEIGHT_SCALE, Model
from nutgraf.numeric.arrays import FloatArray
from nutgraf.training.examples import Examples

HIDDEN_UNIT_COUNT = 64
_EPOCH_COUNT = 8
_MAX_BATCH_SIZE = 1024
_MIN_STEPS = 1000
_LEARNING_RATE, _FINE_TUNING_RATE = 6e-3, 1.5e-3
_WEIGHT_DECAY = 0.015
# Approximate; centring the inputs speeds up convergence. The optional blocks are not centred, so their weights get
# no gradient from an example that lacks them.
_FEATURE_MEANS = np.where(np.arange(INPUT_COUNT) < FEATURE_COUNT, 0.25, 0).astype(np.float32)


def fit_model(examples: Examples, initial_model: Model | None = None, seed: int = 0) -> Model:
    """Return a model fitted to `examples`, starting from `initial_model` or else from random weights.

    Weights decay toward `initial_model`, or toward 0 without one. `seed` fixes the initialization and the shuffling.
    """
    rng = np.random.default_rng(seed)
    parameters = _dequantize_model(initial_model) if initial_model else _initialize_parameters(rng)
    decay_targets = [p.copy() if initial_model else np.zeros_like(p) for p in parameters]
    first_moments, second_moments = [np.zeros_like(p) for p in parameters], [np.zeros_like(p) for p in parameters]
    weights = examples.weights / examples.weights.mean()
    order = np.concatenate([rng.permutation(len(weights)) for _ in range(_EPOCH_COUNT)])
    # A small data set uses smaller batches, with a lower learning rate, to get at least _MIN_STEPS steps.
    batch_size = min(_MAX_BATCH_SIZE, -(-len(order) // _MIN_STEPS))
    peak_rate = (_FINE_TUNING_RATE if initial_model else _LEARNING_RATE) * (batch_size / _MAX_BATCH_SIZE) ** 0.5
    batches = np.array_split(order, -(-len(order) // batch_size))
    for step, batch in enumerate(batches, 1):
        inputs = examples.inputs.take(batch, axis=0) * np.float32(1 / FIXED_POINT_SCALE) - _FEATURE_MEANS
        gradients = _compute_gradients(parameters, inputs, examples.targets[batch], weights[batch])
        learning_rate = peak_rate * min(step / 20, 1 - step / (len(batches) + 1))
        for parameter, decay_target, gradient, first_moment, second_moment in zip(
            parameters, decay_targets, gradients, first_moments, second_moments, strict=True
        ):
            first_moment += 0.1 * (gradient - first_moment)
            second_moment += 0.01 * (gradient * gradient - second_moment)
            direction = first_moment / (1 - 0.9**step) / (np.sqrt(second_moment / (1 - 0.99**step)) + 1e-8)
            parameter -= learning_rate * (direction + _WEIGHT_DECAY * (parameter - decay_target))
    return _quantize_model(parameters)


def _compute_gradients(
    parameters: list[FloatArray], inputs: FloatArray, targets: FloatArray, weights: FloatArray
) -> list[FloatArray]:
    """Return the gradient of the weighted mean cross-entropy for each array of `parameters`.

    `inputs`, `targets` and `weights` are indexed by example of the batch.
    """
    hidden, hidden_biases, output, bias = parameters
    activations = np.maximum(inputs @ hidden + hidden_biases, 0)
    predicted = 1 / (1 + np.exp(-np.clip(activations @ output + bias, -30, 30)))
    error = (predicted - targets) * weights / len(targets)
    hidden_error = error[:, None] * output * (activations > 0)
    return [inputs.T @ hidden_error, hidden_error.sum(axis=0), error @ activations, error.sum(keepdims=True)]


def _initialize_parameters(rng: np.random.Generator) -> list[FloatArray]:
    """Return initial [hidden weights, hidden biases, output weights, output bias], with weights drawn from `rng`."""
    hidden = rng.normal(0, FEATURE_COUNT**-0.5, (FEATURE_COUNT, HIDDEN_UNIT_COUNT))
    parameters = (
        np.pad(hidden, ((0, INPUT_COUNT - FEATURE_COUNT), (0, 0))),
        np.zeros(HIDDEN_UNIT_COUNT),
        rng.normal(0, 0.1, HIDDEN_UNIT_COUNT),
        np.array([-2]),
    )
    return [parameter.astype(np.float32) for parameter in parameters]


def _quantize_model(parameters: list[FloatArray]) -> Model:
    """Return the fixed-point model for the float `parameters`, with input centring folded into its thresholds."""
    hidden, hidden_biases, output, bias = parameters
    rounded = np.rint(hidden * WEIGHT_SCALE)
    thresholds = np.rint((_FEATURE_MEANS @ rounded - hidden_biases * WEIGHT_SCALE) * FIXED_POINT_SCALE)
    return Model(rounded, thresholds, np.rint(output * WEIGHT_SCALE).astype(np.float64), bias.item())


def _dequantize_model(model: Model) -> list[FloatArray]:
    """Return [hidden weights, hidden biases, output weights, output bias] of `model`, as floats for centred inputs."""
    hidden_biases = (_FEATURE_MEANS @ model.hidden - model.thresholds / FIXED_POINT_SCALE) / WEIGHT_SCALE
    parameters = (model.hidden / WEIGHT_SCALE, hidden_biases, model.output / WEIGHT_SCALE, np.array([model.bias]))
    return [parameter.astype(np.float32) for parameter in parameters]
