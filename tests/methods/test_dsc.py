from math import log2

import numpy as np
import pytest

from nutgraf.methods.dsc import compute_theme_score
from toy_clusters import select_sentences

# Themes, in the order found: three sentences at cosine 3/4, two at 2/3, and two at 1/2.
THEMES = [
    "ant bee cat dog. ant bee cat elk. ant bee cat fox",
    "gnu hen jay. gnu hen koi",
    "owl pig. owl ram",
]


def get_theme_names(sentences):
    """Return the sorted first words of `sentences`, each of which identifies a theme."""
    return sorted(sentence.split()[0] for sentence in sentences)


def test_theme_score_matches_expected_value():
    graph = np.array([[0, 0.5, 0.2], [0.5, 0, 0.2], [0.2, 0.2, 0]])
    score = compute_theme_score(graph, np.arange(3), 2, np.array([2.0, 0, 4]), alpha=16)
    assert score == pytest.approx(0.3 * log2(3) + 4 + 2)


def test_dsc_selects_from_themes_in_round_robin_order():
    # Scores: 21.19, 5.14 and 3.21.
    assert get_theme_names(select_sentences("dsc", THEMES, 7)) == ["ant", "gnu"]
    assert get_theme_names(select_sentences("dsc", THEMES, 9)) == ["ant", "gnu", "owl"]
    assert get_theme_names(select_sentences("dsc", THEMES, 13)) == ["ant", "ant", "gnu", "owl"]


def test_dsc_reorders_themes_by_query_overlap():
    # Two query words a sentence lift the third theme from 3.21 to 5.21; one and a half, only to 4.71.
    assert get_theme_names(select_sentences("dsc", THEMES, 7, query="owls, pigs and rams")) == ["ant", "owl"]
    assert get_theme_names(select_sentences("dsc", THEMES, 7, query="owls and pigs")) == ["ant", "gnu"]


def test_phi_weighs_membership_against_novelty():
    # One theme, whose middle sentence is closest to the other two. Mean counts: 2.67, 2.5 and 2.25.
    texts = ["ant bee cat. ant bee cat dog. ant bee dog elk"]
    assert select_sentences("dsc", texts, 4, phi=1) == {"ant bee cat dog"}
    assert select_sentences("dsc", texts, 4, phi=0) == {"ant bee cat"}
