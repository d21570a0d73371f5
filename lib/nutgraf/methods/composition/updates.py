"""The change to the search for an update summary, whose reader knows `Cluster.previous`."""

from functools import cache

import numpy as np

from nutgraf.methods.composition.search import Objective
from nutgraf.methods.composition.steps import CandidateTables
from nutgraf.methods.composition.update_features import IS_ABOUT_LATER_DAY, KNOWN_FRACTION, build_update_inputs
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.numeric.network import Network
from nutgraf.numeric.package_data import resolve_package_file
from nutgraf.text.cluster import Cluster
from nutgraf.text.novelty import MIN_NOVELTY, compute_novelty

MODEL_FILE = resolve_package_file("methods/composition/update_model.npz")  # written by scripts/rebuild_update_model.py
FORMAT_VERSION = 1
# The update network's logits: that a sentence is news and can open the update, and that it is news.
_OPENS, _IS_NEWS = range(2)
_MIN_OPENER_LOGIT, _MAX_UNFAMILIAR_FRACTION = -0.5, 0.3
_MAX_BRIEF_SENTENCES = 10  # any sentence of so short a text counts like a lead
# The network is trained on whole articles. In fewer sentences, the fraction of known terms and the day decide.
_MIN_NETWORK_SENTENCES, _MAX_NEWS_FRACTION, _KNOWN_FRACTION_SLOPE, _LATER_DAY_LOGIT = 5, 0.45, 8, 2.5
_MIN_CHANGED_FACT_LOGIT, _MIN_CHANGED_LEAD_LOGIT = 1.0, 4.0
_OPENER_COST, _LATER_COST = 2.0, 0.6  # per unit of an output's -log(probability)
_KNOWN_OPENER_COST = 3.0  # per unit of the fraction of known terms, which is safer than the network on unusual text


def penalize_repeats(
    prepared: PreparedCluster, tables: CandidateTables, objective: Objective, vectors: str | None
) -> Objective | None:
    """Return `objective` with a penalty for each candidate of `prepared`, with `tables`, that the reader may know.

    Return None if the articles only retell the previous ones: no candidate is likely to open an update, and every lead
    has familiar words. `vectors` is the optional path of word vectors.
    """
    cluster, inputs = prepared.cluster, build_update_inputs(prepared, tables, vectors)
    has_changed_fact = cluster.get_cached(compute_novelty).has_changed_fact[prepared.candidates.sentences]
    min_logits = np.where(tables.positions, _MIN_CHANGED_FACT_LOGIT, _MIN_CHANGED_LEAD_LOGIT)
    logits = _load_network().predict_logits(inputs).T
    if len(cluster) < _MIN_NETWORK_SENTENCES:
        logits[:] = _KNOWN_FRACTION_SLOPE * (_MAX_NEWS_FRACTION - inputs[:, KNOWN_FRACTION])
        logits += _LATER_DAY_LOGIT * inputs[:, IS_ABOUT_LATER_DAY]
    logits = np.where(has_changed_fact, np.maximum(logits, min_logits), logits)
    known_fractions = inputs[:, KNOWN_FRACTION] * ~has_changed_fact
    is_prominent = (tables.positions == 0) | (len(cluster) <= _MAX_BRIEF_SENTENCES)
    is_unfamiliar = is_prominent & (known_fractions < _MAX_UNFAMILIAR_FRACTION)
    if logits[_OPENS].max() < _MIN_OPENER_LOGIT and not is_unfamiliar.any() and not _is_edited_copy(cluster):
        return None
    losses = np.logaddexp(0, -logits)
    costs = _OPENER_COST * losses.sum(axis=0) + _KNOWN_OPENER_COST * known_fractions, _LATER_COST * losses[_IS_NEWS]
    return objective._replace(bonuses=objective.bonuses - costs, min_words=0)


def _is_edited_copy(cluster: Cluster) -> bool:
    """Return whether half the sentences of `cluster` repeat previous ones, so that the others are deliberate."""
    scores = cluster.get_cached(compute_novelty).scores[~cluster.boilerplate]
    return 2 * int((scores >= MIN_NOVELTY).sum()) <= len(scores)


@cache
def _load_network() -> Network:
    """Return the packaged update network."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        return Network.from_arrays(arrays, "update")
