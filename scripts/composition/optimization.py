"""Fitting of the sparse linear model, the networks and the dense logistic models."""

import numpy as np
from scipy.optimize import minimize

from nutgraf.discourse.lexical_model import BOUNDARY_FEATURE_COUNT, HASH_BITS, NGRAM_VALUE
from nutgraf.numeric.arrays import FloatArray, IntArray, RaggedArray
from nutgraf.numeric.kernels import kernel
from nutgraf.numeric.network import Network, compute_sigmoid


def fit_sparse(features: RaggedArray, targets: FloatArray, rows: IntArray, epoch_count: int = 4) -> FloatArray:
    """Return logistic weights by (feature, output), fitted by Adagrad to the `rows` of `features` and `targets`."""
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(rows) for _ in range(epoch_count)])
    return _run_adagrad(*features, targets.astype(np.float32), order)


@kernel
def _run_adagrad(feature_ids: IntArray, offsets: IntArray, targets: FloatArray, order: IntArray) -> FloatArray:
    weights = np.zeros((2**HASH_BITS, targets.shape[1]), np.float32)
    squares = np.full(weights.shape, 0.5, np.float32)  # the initial value keeps rare features small
    for row in order:
        start, end = offsets[row], offsets[row + 1]
        ngram_value = NGRAM_VALUE / np.sqrt(end - start)
        for output in range(targets.shape[1]):
            logit = 0.0
            for i in range(start, end):
                logit += weights[feature_ids[i], output] * (1 if i < start + BOUNDARY_FEATURE_COUNT else ngram_value)
            error = 1 / (1 + np.exp(-logit)) - targets[row, output]
            for i in range(start, end):
                gradient = error * (0.3 if i < start + BOUNDARY_FEATURE_COUNT else ngram_value)
                squares[feature_ids[i], output] += gradient * gradient
                weights[feature_ids[i], output] -= 0.12 * gradient / np.sqrt(squares[feature_ids[i], output])
    return weights


def fit_network(inputs: FloatArray, targets: FloatArray, unit_count: int, epoch_count: int, decay: float) -> Network:
    """Return a network of `unit_count` hidden units, fitted by AdamW to the probabilities `targets`."""
    random = np.random.default_rng(0)
    means, scales = inputs.mean(axis=0), inputs.std(axis=0) + np.float32(0.1)
    inputs = np.column_stack(((inputs - means) / scales, np.ones(len(inputs), np.float32)))
    hidden = random.normal(0, inputs.shape[1] ** -0.5, (inputs.shape[1], unit_count)).astype(np.float32)
    output = random.normal(0, 0.1, (unit_count, targets.shape[1])).astype(np.float32)
    rates = targets.mean(axis=0).clip(1e-4)
    bias = np.log(rates / (1 - rates)).astype(np.float32)
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in (hidden, output, bias)]
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(epoch_count)])
    batches = np.array_split(order, len(order) // 256)
    for step, batch in enumerate(batches, 1):
        batch_inputs = inputs[batch]
        active = np.maximum(batch_inputs @ hidden, 0)
        errors = ((compute_sigmoid(active @ output + bias) - targets[batch]) / len(batch)).astype(np.float32)
        gradients = batch_inputs.T @ (errors @ output.T * (active > 0)), active.T @ errors, errors.sum(axis=0)
        rate = 0.01 * min(step / 20, 1 - step / (len(batches) + 1))
        for array, gradient, (mean, square) in zip((hidden, output, bias), gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            array -= rate * (direction + decay * array * (array is not bias))
    hidden[:-1] /= scales[:, None]
    hidden[-1] -= means @ hidden[:-1]
    return Network(hidden, np.vstack((output, bias)))


def fit_logistic(
    inputs: FloatArray, targets: FloatArray, penalty: float, prior: FloatArray | None = None
) -> FloatArray:
    """Return logistic weights for `inputs` and `targets`, with an L2 `penalty` on the distance from `prior` or 0."""
    centre = np.zeros(inputs.shape[1]) if prior is None else prior

    def compute_loss(weights: FloatArray) -> tuple[float, FloatArray]:
        logits, distance = inputs @ weights, weights - centre
        loss = (np.logaddexp(0, logits) - targets * logits).sum() + penalty * distance @ distance / 2
        return float(loss), inputs.T @ (compute_sigmoid(logits) - targets) + penalty * distance

    return minimize(compute_loss, centre, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


def quantize_weights(weights: FloatArray, scale: float) -> IntArray:
    """Return `weights` as 8-bit multiples of `scale`."""
    return np.clip(np.rint(weights / scale), -127, 127).astype(np.int8)
