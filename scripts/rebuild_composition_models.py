"""Rebuild the packaged models of the default method from the corpora and the model-labelled judgments.

    .venv/bin/python scripts/rebuild_composition_models.py CORPORA

The networks are trained on the wording models' out-of-fold scores. Run this again after the concept model changes.
"""

import argparse
from pathlib import Path

from composition import anaphors, lexical, networks
from composition.dataset import LABEL_FILES, read_labelled_clusters

from nutgraf.methods.composition.model import MODEL_FILE, CompositionModel


def main() -> None:
    """Train every model and replace the packaged files."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    clusters = list(read_labelled_clusters(corpora, LABEL_FILES))
    lexical_weights = lexical.fit_lexical_model(clusters, lexical.fit_archive_weights(corpora))
    anaphora_weights = anaphors.fit_anaphora_model(clusters)
    examples = networks.collect_examples(
        (item, networks.build_labelled_tables(item, lexical_weights[item.fold], anaphora_weights[item.fold], variant))
        for item in clusters
        for variant in item.wording_variants
    )
    model = CompositionModel(*(networks.fit_judgment_network(inputs, targets) for inputs, targets, _ in examples))
    with MODEL_FILE.open("wb") as file:
        model.save(file)


if __name__ == "__main__":
    main()
