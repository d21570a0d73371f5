"""Training of `nutgraf.discourse.lexical_model`."""

import re
from collections.abc import Sequence
from itertools import batched
from pathlib import Path

import numpy as np
from benchmarks.inputs import read_table

from composition.dataset import FOLD_COUNT, LabelledCluster
from composition.optimization import fit_sparse, quantize_weights
from nutgraf.discourse import lexical_model
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray, RaggedArray
from nutgraf.schema.records import Article
from nutgraf.text.cluster import Cluster
from nutgraf.text.languages import load_language

_OPINION_URL = re.compile(
    r"opinion|/blogs?/|columnist|commentary|nationalreview|salon\.|slate\.|reason\.|spectator|vox\."
)
_WIRE_URL = re.compile(
    r"reuters\.|apnews|bbc\.|npr\.|wsj\.com/(amp/)?articles|cbsnews|abcnews|thehill\.|usatoday\.com/story/news"
)
_ARCHIVE_CHARACTERS = 2500


def fit_archive_weights(corpora: Path) -> FloatArray:
    """Return the ARTICLE_LEAD and OPINION weights, from the archive's own structure.

    The first tells an article's first sentence from later ones, and the second the sentences of commentary from those
    of wire services, both by URL.
    """
    rows = [row for row in read_table(corpora, "allsides") if row.get("url")]
    parts, is_lead = [], []
    is_opinion: list[BoolArray] = []
    is_wire: list[BoolArray] = []
    for batch in batched(rows, 500, strict=False):
        articles = [Article("", row["text"][:_ARCHIVE_CHARACTERS]) for row in batch]
        cluster = Cluster(articles, load_language("en"))
        (sentences,) = (
            ~cluster.boilerplate & np.isin(cluster.body_position, (0, 1, 3, 6)) & (cluster.lengths > 6)
        ).nonzero()
        parts.append(lexical_model.extract_features(cluster, sentences))
        is_lead.append(cluster.body_position[sentences] == 0)
        for flags, pattern in ((is_opinion, _OPINION_URL), (is_wire, _WIRE_URL)):
            flags.append(np.array([bool(pattern.search(row["url"])) for row in batch])[cluster.article[sentences]])
    features, (leads, opinions, wires) = _concatenate(parts), map(np.concatenate, (is_lead, is_opinion, is_wire))
    lead_weights = fit_sparse(features, leads[:, None], np.flatnonzero(~opinions), 2)
    return np.hstack((lead_weights, fit_sparse(features, opinions[:, None], np.flatnonzero(opinions | wires), 2)))


def fit_lexical_model(clusters: Sequence[LabelledCluster], archive_weights: FloatArray) -> list[IntArray]:
    """Write the packaged model, fitted to `clusters`, and return the weights that were fitted without each fold."""
    coded = [
        (
            item,
            [
                (row, _encode_code(*label[3]))
                for row, label in zip(item.candidates, item.labels["sentences"], strict=True)
            ],
        )
        for item in clusters
        if "extract" in item.labels
    ]
    judged = [
        (
            item,
            [
                (row, (label in ("meaning", "broken"), label in ("tangent", "opener")))
                for _, row, label, _ in item.judgments
            ],
        )
        for item in clusters
        if "extract" not in item.labels
    ]
    *fold_weights, weights = (
        quantize_weights(np.hstack((first, archive_weights, last)), lexical_model.WEIGHT_SCALE)
        for first, last in zip(_fit_folds(coded), _fit_folds(judged), strict=True)
    )
    np.savez_compressed(lexical_model.MODEL_FILE, format_version=lexical_model.FORMAT_VERSION, weights=weights)
    return fold_weights


def _encode_code(kind: str, rank: str) -> tuple[float, ...]:
    """Return the targets of the first four outputs for the label with the letter `kind` and the digit `rank`."""
    return kind == "X", kind == "D", kind in "OL", int(rank) / 2


def _fit_folds(examples: Sequence[tuple[LabelledCluster, Sequence[tuple[int, Sequence[float]]]]]) -> list[FloatArray]:
    """Return weights fitted without each fold, then to all `examples`: clusters with (candidate or -1, targets)."""
    parts, targets, folds = [], [], []
    for item, labelled in examples:
        rows = np.array([row for row, _ in labelled if row >= 0], np.int64)
        parts.append(lexical_model.extract_features(item.prepared.cluster, item.prepared.candidates.sentences[rows]))
        targets += [row_targets for row, row_targets in labelled if row >= 0]
        folds += [item.fold] * len(rows)
    features, all_targets, all_folds = _concatenate(parts), np.array(targets), np.array(folds)
    return [fit_sparse(features, all_targets, np.flatnonzero(all_folds != fold)) for fold in range(FOLD_COUNT + 1)]


def _concatenate(parts: Sequence[RaggedArray]) -> RaggedArray:
    sizes = np.concatenate([[0], *(part.get_row_sizes() for part in parts)])
    return RaggedArray(np.concatenate([part.values for part in parts]), sizes.cumsum())
