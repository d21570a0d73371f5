"""Training of `nutgraf.discourse.anaphora`."""

from collections.abc import Iterator, Sequence

import numpy as np

from composition.dataset import FOLD_COUNT, LabelledCluster
from composition.optimization import quantize_weights
from nutgraf.discourse import anaphora
from nutgraf.discourse.anaphora import COLUMN_COUNT, HASH_BITS, MENTIONED
from nutgraf.numeric.arrays import BoolArray, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel

_EPOCH_COUNT, _LEARNING_RATE, _INITIAL_SQUARE = 3, 0.2, 0.5


def extract_features(item: LabelledCluster, uses_stems: bool) -> tuple[IntArray, IntArray, IntArray]:
    """Return `anaphora.extract_features` for the candidates of `item`."""
    cluster, features, candidates, _ = item.prepared
    return anaphora.extract_features(cluster, candidates.sentences, features.is_body_text, uses_stems)


def fit_anaphora_model(clusters: Sequence[LabelledCluster]) -> list[IntArray]:
    """Write the packaged model, fitted to `clusters`, and return the weights that were fitted without each fold."""
    examples = [example for item in clusters if "next" in item.labels for example in _generate_examples(item)]
    feature_ids, contexts, is_mentioned, targets, folds = map(np.concatenate, zip(*examples, strict=True))
    random, weights = np.random.default_rng(0), []
    for fold in range(FOLD_COUNT + 1):
        order = np.concatenate([random.permutation(np.flatnonzero(folds != fold)) for _ in range(_EPOCH_COUNT)])
        fitted = _run_adagrad(feature_ids, contexts, is_mentioned, targets, order)
        weights.append(quantize_weights(fitted, anaphora.WEIGHT_SCALE))
    np.savez_compressed(anaphora.MODEL_FILE, format_version=anaphora.FORMAT_VERSION, weights=weights.pop())
    return weights


def _generate_examples(item: LabelledCluster) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield the tokens' feature ids, context, mention flags, targets and fold, for each usable judgment of `item`.

    A sentence with another fault is unusable, because only the most noticeable one was labelled.
    """
    cluster, features, candidates, _ = item.prepared
    for uses_stems in item.wording_variants:
        tokens, feature_ids, offsets = extract_features(item, uses_stems)
        for prefix, row, label, anaphor_offsets in item.judgments:
            span, sentence = slice(*offsets[row : row + 2]), candidates.sentences[row]
            targets = np.zeros(span.stop - span.start, np.bool_)
            if anaphor_offsets:
                targets[:] = [cluster.get_token_source(token) in anaphor_offsets for token in tokens[span]]
            if label not in ("", "best") and not targets.any():
                continue
            context = anaphora.START
            if prefix:
                previous = candidates.sentences[prefix[-1]]
                continues = features.position[sentence] == features.position[previous] + 1
                context = anaphora.PREDECESSOR if continues else anaphora.SAME_ARTICLE
                context = context if cluster.article[previous] == cluster.article[sentence] else anaphora.OTHER_ARTICLE
            is_mentioned = np.zeros(len(cluster.term_keys), np.bool_)
            for earlier in prefix:
                is_mentioned[candidates.terms.get_row(earlier)] = True
            terms = cluster.type_terms[cluster.tokens.type_ids[tokens[span]]]
            contexts, folds = (np.full(len(terms), value, np.int8) for value in (context, item.fold))
            yield feature_ids[span], contexts, is_mentioned[terms], targets, folds


@kernel
def _run_adagrad(
    feature_ids: IntArray, contexts: IntArray, is_mentioned: BoolArray, targets: BoolArray, order: IntArray
) -> FloatArray:
    """Return logistic weights by (feature, column), fitted to the tokens at the indices `order` of the arrays."""
    weights = np.zeros((2**HASH_BITS, COLUMN_COUNT), np.float32)
    squares = np.full(weights.shape, _INITIAL_SQUARE, np.float32)
    for token in order:
        columns, logit = (0, contexts[token] or -1, MENTIONED if is_mentioned[token] else -1), 0.0
        for feature in feature_ids[token]:
            for column in columns:
                logit += weights[feature, column] * (column >= 0)
        error = 1 / (1 + np.exp(-logit)) - targets[token]
        for feature in feature_ids[token]:
            for column in columns:
                if column >= 0:  # the columns of a context learn more slowly than the shared one
                    squares[feature, column] += error * error
                    rate = _LEARNING_RATE / (2 if column else 1)
                    weights[feature, column] -= rate * error / np.sqrt(squares[feature, column])
    return weights
