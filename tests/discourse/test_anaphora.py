"""The articles are invented and model-written."""

import numpy as np
import pytest

from analysed import make_cluster
from nutgraf.discourse import anaphora

LEAD = "Mayor Ana Lund signed a deal to repair a dam in Osby."


def find_hazards(sentence, context, is_mentioned=False):
    """Return the hazard by stem of the anaphors of `sentence`, which follows LEAD in its article."""
    cluster = make_cluster(f"{LEAD} {sentence}")
    anaphors, stems = anaphora.find_anaphors(cluster, np.array([1]), ~cluster.boilerplate), cluster.get_stems()
    hazards = anaphors.hazards[:, context, int(is_mentioned)]
    return {stems[term]: hazard for term, hazard in zip(anaphors.terms, hazards, strict=True)}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She thanked engineers and volunteers.", "she"),
        ("The deal angered many farmers.", "deal"),
        ("Farmers criticised Lund for weeks.", "lund"),
    ],
)
def test_the_anaphor_has_the_highest_hazard(sentence, expected):
    hazards = find_hazards(sentence, anaphora.OTHER_ARTICLE)
    assert max(hazards, key=hazards.get) == expected


def test_an_antecedent_lowers_the_hazard():
    noun, pronoun = "The deal angered many farmers.", "She thanked engineers and volunteers."
    other_article = anaphora.OTHER_ARTICLE
    assert 2 * find_hazards(noun, other_article, True)["deal"] < find_hazards(noun, other_article)["deal"]
    assert 2 * find_hazards(pronoun, anaphora.PREDECESSOR)["she"] < find_hazards(pronoun, other_article)["she"]


def test_hazards_equal_their_definition():
    cluster = make_cluster(f"{LEAD} She said that the deal was fair.")
    features = anaphora.extract_features(cluster, np.array([0, 1]), ~cluster.boilerplate, uses_stems=True)
    weights = np.random.default_rng(0).integers(-8, 9, (2**anaphora.HASH_BITS, anaphora.COLUMN_COUNT), np.int8)
    sums = weights[features[1]].sum(axis=1) * anaphora.WEIGHT_SCALE
    logits = sums[:, :1] + sums[:, :4] * [0, 1, 1, 1]
    expected = np.logaddexp(0, logits[:, :, None] + sums[:, anaphora.MENTIONED, None, None] * [0, 1])
    assert anaphora.score_tokens(cluster, *features, weights).hazards == pytest.approx(expected, rel=1e-4)
