import numpy as np

from analysed import make_cluster
from nutgraf import pipeline
from nutgraf.discourse import lexical_model
from nutgraf.schema.records import Article


def score_text(text):
    return lexical_model.score_sentences(make_cluster(text), np.array([0]))[0]


def test_scores_separate_a_lead_from_a_dependent_sentence_and_from_commentary():
    lead = score_text("A ferry sank off Marlbeck on Monday, leaving nine people missing, the coast guard said.")
    dependent = score_text("He also said that they had rejected the offer.")
    commentary = score_text("Frankly, I think we all know how stupid this is, don't you?")
    assert lead[lexical_model.SELF_CONTAINED] > 0 > dependent[lexical_model.SELF_CONTAINED]
    assert dependent[lexical_model.DEPENDENT] > 0 > lead[lexical_model.DEPENDENT]
    assert commentary[lexical_model.UNPRINTABLE] > 0 > lead[lexical_model.UNPRINTABLE]


def test_scores_ignore_which_names_and_numbers_occur():
    assert (score_text("Police held Ana Reis for 3 days.") == score_text("Police held Tom Lund for 12 days.")).all()


def test_scores_are_zero_for_another_language():
    cluster = pipeline.analyse_cluster([Article("a", "Le barrage a cédé lundi.")], "fr")
    assert not lexical_model.score_sentences(cluster, np.array([0])).any()
