"""py3langid's naive Bayes model over byte n-grams, evaluated in a kernel on a memory-mapped copy."""

import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

from nutgraf.numeric.kernels import kernel
from nutgraf.numeric.package_data import get_cached_file

_CACHE_FORMAT_VERSION = 1
_WEIGHT_SCALE = 1024  # numba has no float16, so the log probabilities, all above -32, are stored as int16 fixed point
_KERNEL_FIELDS = ("transitions", "state_rows", "state_features", "weights", "priors")


def compute_probabilities(text: str) -> np.ndarray:
    """Return the probability that `text` is in each language, in the order of `get_labels()`."""
    data = unicodedata.normalize("NFC", text.lower() if text.isupper() else text).encode(errors="replace")
    return _compute_posterior(np.frombuffer(data, np.uint8), *_load_model()[1])


def get_labels() -> list[str]:
    """Return py3langid's language codes; a language with two scripts occurs twice."""
    return _load_model()[0]


@cache
def _load_model() -> tuple[list[str], tuple[np.ndarray, ...]]:
    """Return the labels and the memory-mapped arrays named in `_KERNEL_FIELDS`.

    Decompressing the model is slow, so it is done once per machine, and the workers share the resulting file.
    """
    from py3langid import __version__

    path = get_cached_file(f"{__version__} {_CACHE_FORMAT_VERSION}", "py3langid.npy", _write_model)
    record = np.asarray(np.load(path, mmap_mode="r"))
    return record["labels"].tolist(), tuple(record[name] for name in _KERNEL_FIELDS)


def _write_model(path: Path) -> None:
    """Write py3langid's model to `path` as one uncompressed record with fixed-point weights."""
    from py3langid import langid, modelio

    weights, priors, labels, *automaton = modelio.load_model(langid.MODEL_DIR / langid.MODEL_FILE)
    arrays = [np.asarray(array, np.int32) for array in automaton]
    arrays += [np.rint(weights * np.float32(_WEIGHT_SCALE)).astype(np.int16), priors, np.array(labels)]
    fields = [(name, array.dtype, array.shape) for name, array in zip((*_KERNEL_FIELDS, "labels"), arrays, strict=True)]
    np.save(path, np.array(tuple(arrays), np.dtype(fields, align=True)))


@kernel
def _compute_posterior(
    data: np.ndarray,
    transitions: np.ndarray,
    state_rows: np.ndarray,
    state_features: np.ndarray,
    weights: np.ndarray,
    priors: np.ndarray,
) -> np.ndarray:
    """Return the naive Bayes posterior of each label for the UTF-8 bytes `data`.

    `transitions`, `state_rows` and `state_features` define an automaton that emits at most one feature per byte.
    `weights` is indexed by feature and label, and each row is multiplied by log(1 + the feature's count). `priors` is
    indexed by label.
    """
    mask = 1
    while mask < 2 * len(data):
        mask = 2 * mask + 1
    features, counts = np.empty(mask + 1, np.int32), np.zeros(mask + 1, np.int32)  # a hash table with linear probing
    state = 0
    for byte in data:
        state = transitions[state_rows[state] * 256 + byte]
        feature = state_features[state]
        if feature >= 0:
            slot = feature * 40503 & mask
            while counts[slot] and features[slot] != feature:
                slot = slot + 1 & mask
            features[slot] = feature
            counts[slot] += 1
    scores = priors.copy()
    for slot in range(mask + 1):
        if counts[slot]:
            factor = np.float32((np.log(2.0) if counts[slot] == 1 else np.log(1.0 + counts[slot])) / _WEIGHT_SCALE)
            row = weights[features[slot]]
            for label in range(len(scores)):
                scores[label] += factor * np.float32(row[label])
    best_score, temperature, total = scores[0], np.sqrt(max(len(data), 1)), 0.0
    for score in scores:
        best_score = max(best_score, score)
    for label in range(len(scores)):
        scores[label] = np.exp((scores[label] - best_score) / temperature)
        total += scores[label]
    for label in range(len(scores)):
        scores[label] /= total
    return scores
