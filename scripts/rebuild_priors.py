"""Rebuild the packaged word and bigram priors of `learned-coverage`. Run rebuild_model.py afterwards.

    .venv/bin/python scripts/rebuild_priors.py CORPORA

CORPORA holds allsides/documents.jsonl. No reference summary is used.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from benchmarks.inputs import convert_to_articles, read_table
from numpy.typing import NDArray

from nutgraf import pipeline
from nutgraf.methods.learned import priors
from nutgraf.numeric.arrays import BoolArray, RaggedArray
from nutgraf.schema.records import Article
from nutgraf.text.cluster import Cluster

MIN_ARTICLES = 15  # rarer n-grams are omitted
LEAD_SENTENCE_COUNT = 2
MAX_CHARACTERS = 5000  # of each article, so that long ones do not dominate
PSEUDO_COUNT = 2  # smooths the lead and title rates toward their means


def extract_keys(cluster: Cluster, rows: RaggedArray, row_mask: BoolArray) -> NDArray[np.uint32]:
    """Return the distinct keys of the words and bigrams in those `rows` of `cluster` that `row_mask` marks."""
    keys, row_indices = cluster.term_keys[rows.values[rows.offsets[0] : rows.offsets[-1]]], rows.get_row_indices()
    is_included = row_mask[row_indices]
    bigram_keys = priors.hash_bigrams(keys[:-1], keys[1:])[is_included[1:] & (row_indices[1:] == row_indices[:-1])]
    return np.unique(priors.truncate_keys(np.concatenate((keys[is_included], bigram_keys))))


def compute_priors(articles: Iterable[Article]) -> tuple[NDArray[np.uint32], NDArray[np.int8]]:
    """Return the sorted keys of the common n-grams of `articles`, and their values indexed by (feature, key)."""
    rows = []
    for article in articles:
        cluster = pipeline.analyse_cluster([article._replace(text=article.text[:MAX_CHARACTERS])], "en")
        is_lead = ~cluster.boilerplate & (cluster.body_position < LEAD_SENTENCE_COUNT)
        parts = (cluster.terms, ~cluster.boilerplate), (cluster.terms, is_lead), (cluster.titles, np.ones(1, np.bool_))
        rows.append([extract_keys(cluster, *part) for part in parts])
    body_keys, *other_keys = (np.sort(np.concatenate(column)) for column in zip(*rows, strict=True))
    keys, counts = np.unique(body_keys, return_counts=True)
    keys, counts = keys[counts >= MIN_ARTICLES], counts[counts >= MIN_ARTICLES]
    features = [np.log(2 * counts / MIN_ARTICLES) / 4]
    for part_keys in other_keys:
        part_counts = part_keys.searchsorted(keys, "right") - part_keys.searchsorted(keys)
        expected_counts = counts * len(part_keys) / len(body_keys)
        features.append(np.log((part_counts + PSEUDO_COUNT) / (expected_counts + PSEUDO_COUNT)) / 2)
    return keys, np.rint(np.clip(features, -3, 3) * priors.PRIOR_SCALE).astype(np.int8)


def main() -> None:
    """Replace the packaged table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    keys, values = compute_priors(convert_to_articles(list(read_table(parser.parse_args().corpora, "allsides"))))
    np.savez_compressed(priors.PRIORS_FILE, key_deltas=np.diff(keys, prepend=np.uint32(0)), values=values)
    print(f"Wrote {len(keys):,} n-grams to {priors.PRIORS_FILE}")


if __name__ == "__main__":
    main()
