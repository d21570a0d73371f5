"""Rebuild the packaged network that tells the default method which sentences of an update are news.

    .venv/bin/python scripts/rebuild_update_model.py CORPORA

Run this after rebuild_composition_models.py, whose wording models give some of the inputs.
"""

import argparse
from pathlib import Path

import numpy as np
from composition.dataset import UPDATE_LABEL_FILE, read_labelled_clusters
from composition.optimization import fit_network

from nutgraf.methods.composition import analyse_candidates, updates
from nutgraf.methods.composition.update_features import build_update_inputs

_UNIT_COUNT, _EPOCH_COUNT, _WEIGHT_DECAY = 16, 20, 0.5


def main() -> None:
    """Train the network and replace the packaged file."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    inputs, targets = [], []
    for item in read_labelled_clusters(parser.parse_args().corpora, [UPDATE_LABEL_FILE]):
        rows = build_update_inputs(item.prepared, analyse_candidates(item.prepared, item.probabilities, None), None)
        inputs += [rows[judgment.sentence] for judgment in item.judgments]
        targets += [(judgment.label == "", judgment.label != "known") for judgment in item.judgments]
    network = fit_network(np.array(inputs), np.array(targets, np.float32), _UNIT_COUNT, _EPOCH_COUNT, _WEIGHT_DECAY)
    with updates.MODEL_FILE.open("wb") as file:
        np.savez_compressed(
            file, allow_pickle=False, format_version=updates.FORMAT_VERSION, **network.to_arrays("update")
        )


if __name__ == "__main__":
    main()
