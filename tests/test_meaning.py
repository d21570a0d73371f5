"""No method changes the meaning of its sources. All texts are invented and model-written."""

import json
from pathlib import Path

import pytest

from nutgraf import pipeline
from nutgraf.methods import METHODS
from nutgraf.schema.records import Article

CASES = json.loads((Path(__file__).parent / "fixtures" / "meaning_cases.json").read_text(encoding="utf-8"))
SETTINGS = {budget: pipeline.load_settings(method=list(METHODS), words=budget) for budget in (*range(5, 23), 100)}
CLAIM = "The vaccine causes autism in young children."
BODY = "The health ministry opened forty clinics in the region. Doctors at the clinics gave the vaccine to children."


def summarize_with_all_methods(*texts, budgets=SETTINGS):
    articles = [Article(f"a{index}", text) for index, text in enumerate(texts)]
    summaries = [summary for budget in budgets for summary in pipeline.summarize_cluster(articles, SETTINGS[budget])]
    assert all(summary.status != "failed" for summary in summaries)
    return [summary for summary in summaries if summary.status == "ok"]


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_qualifier_is_kept_at_every_budget_by_every_method(case):
    summaries = summarize_with_all_methods(case["text"])
    assert {summary.method for summary in summaries} == set(METHODS)
    for summary in summaries:
        assert case["must_keep"] in summary.text


@pytest.mark.parametrize(
    "text",
    [
        f"{BODY}\n\nThe following claim is false:\n\n{CLAIM}",
        f"{BODY}\n\nThe following claim is false. {CLAIM}",
        f"{BODY}\n\nThese rumours are untrue:\n\n- The clinics are closed to children.\n\n- {CLAIM}",
        f"{BODY}\n\nMYTH\n\n{CLAIM}",
        f"{BODY}\n\n{CLAIM} That is not true.",
        f"{BODY}\n\nAn anonymous leaflet claimed:\n\n{CLAIM}",
        f"SATIRE — The mayor has sold the town to a circus. {CLAIM}",
        f"{CLAIM}\n\nEditor's note: this story has been retracted.",
    ],
)
def test_disclaimed_claim_is_never_selected(text):
    for summary in summarize_with_all_methods(text, BODY, budgets=(8, 100)):
        assert "autism" not in summary.text


def test_article_in_another_language_uses_its_own_rules():
    french = "Toutefois, le barrage (ce qui est faux) a cédé dans la nuit.\n\nAbonnez-vous pour lire la suite."
    cluster = pipeline.analyse_cluster([Article("a", BODY), Article("b", french)], "en")
    assert {index: language.code for index, language in cluster.foreign_languages.items()} == {1: "fr"}
    assert cluster.boilerplate.tolist() == [False, False, False, True]


def test_stray_spaces_are_removed_from_output():
    text = "The network ( ABC ) said , in a note , that the mayor ’s .5 percent levy . . . had failed ."
    for summary in summarize_with_all_methods(text, budgets=(100,)):
        assert summary.text == "The network (ABC) said, in a note, that the mayor’s .5 percent levy . . . had failed."
