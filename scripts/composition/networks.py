"""Training of the opener network and the step network."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from composition import anaphors
from composition.dataset import LABEL_FILES, LabelledCluster
from composition.optimization import fit_network
from nutgraf.discourse import anaphora, lexical_model
from nutgraf.methods.composition.features import build_tables
from nutgraf.methods.composition.search import OUTPUT_COUNT
from nutgraf.methods.composition.steps import CandidateTables, compute_step_features
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.network import Network

# The labels for which each output is 1. Those after the networks' own outputs only help to train the hidden layer.
_FAULTS = ("opener", "dangling", "repeat", "tangent", "figure", "time", "broken", "typo", "meaning")
_LABELS_BY_OUTPUT = (
    _FAULTS,
    ("repeat",),
    ("meaning", "figure", "time"),
    ("best",),
    ("dangling",),
    ("tangent", "opener"),
    ("broken",),
    ("meaning",),
)
_SOURCE_COLUMN_COUNT = len(LABEL_FILES) - 1  # last inputs, which mark the other label files and are 0 in use
_UNIT_COUNT, _EPOCH_COUNT, _WEIGHT_DECAY = 32, 8, 0.3


def build_labelled_tables(
    item: LabelledCluster, lexical_weights: IntArray, anaphora_weights: IntArray, uses_wording: bool = True
) -> CandidateTables:
    """Return the tables of `item` under the given weights; without `uses_wording`, as if it were not English."""
    cluster, sentences = item.prepared.cluster, item.prepared.candidates.sentences
    scores = lexical_model.apply_weights(*lexical_model.extract_features(cluster, sentences), lexical_weights)
    found = anaphora.score_tokens(cluster, *anaphors.extract_features(item, uses_wording), anaphora_weights)
    return build_tables(item.prepared, item.probabilities, None, scores * np.float32(uses_wording), found)


def collect_examples(
    examples: Iterable[tuple[LabelledCluster, CandidateTables]],
) -> list[tuple[FloatArray, FloatArray, IntArray]]:
    """Return the inputs, targets and folds of the judgments of `examples`: those of openers, then the others."""
    rows: tuple[list[tuple[FloatArray, list[bool], int]], ...] = ([], [])
    for item, tables in examples:
        source = np.array([item.file_name == name for name in LABEL_FILES[1:]], np.float32)
        for prefix, judgments in groupby(item.judgments, lambda judgment: judgment.prefix):
            step_features = [compute_step_features(tables, np.array(prefix))] if prefix else []
            inputs = np.hstack((*step_features, tables.inputs))
            for _, row, label, _ in judgments:
                targets = [label in labels for labels in _LABELS_BY_OUTPUT]
                rows[bool(prefix)].append((np.append(inputs[row], source), targets, item.fold))
    columns = (zip(*role_rows, strict=True) for role_rows in rows)
    return [(np.array(inputs), np.array(targets, np.float32), np.array(folds)) for inputs, targets, folds in columns]


def fit_judgment_network(inputs: FloatArray, targets: FloatArray) -> Network:
    """Return the network for the `inputs` and `targets` of `collect_examples`, without its training-only parts."""
    hidden, output = fit_network(inputs, targets, _UNIT_COUNT, _EPOCH_COUNT, _WEIGHT_DECAY)
    return Network(np.delete(hidden, slice(-1 - _SOURCE_COLUMN_COUNT, -1), axis=0), output[:, :OUTPUT_COUNT].copy())
