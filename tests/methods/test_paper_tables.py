"""The script that writes the results page, on an invented corpus."""

import json
from pathlib import Path

import pytest

import nutgraf
from nutgraf.methods import METHODS
from toy_clusters import generate_random_texts, make_articles


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    import paper_tables

    return paper_tables


def write_corpus(directory, **tables):
    directory.mkdir()
    documents = [
        {"cluster_id": "c", "doc_id": a.doc_id, "text": a.text} for a in make_articles(generate_random_texts(0, 60))
    ]
    for name, rows in {"documents": documents, "references": [{"text": "Ant bee cat dog."}], **tables}.items():
        (directory / f"{name}.jsonl").write_text("\n".join(json.dumps({"cluster_id": "c"} | row) for row in rows))
    return documents


def test_render_page_scores_available_corpora_and_marks_missing_ones(script, tmp_path):
    write_corpus(tmp_path / "duc2004", systems=[{"system": "DPP", "text": "Ant bee cat owl."}])
    documents = write_corpus(tmp_path / "duc2007", queries=[{"query": "yaks"}])
    page = script.render_page(script.find_corpora(tmp_path))
    assert "|DPP|75.00±0.00|66.67±0.00|" in page
    assert "|DPP|39.76 (+35.24)|9.60 (+57.07)|" in page
    assert "|RegSum|38.39|9.70|" in page
    summary = nutgraf.summarize(documents, "dsc", 250, "yaks")
    expected_score = 100 * nutgraf.rouge(summary.text, "Ant bee cat dog.", 250)["rouge-1"].f1
    assert f"|`dsc`|42.94 ({expected_score - 42.94:+.2f})|" in page
    assert "Not run: DUC 2003, 2005, 2006." in page.replace("\n", " ")
    assert {name for name in METHODS if f"\n|`{name}`|" not in page} == {"learned", "learned-coverage"}


@pytest.mark.parametrize(
    ("mean_difference", "p_value", "expected_prefix"),
    [(1, 0.01, "holds"), (1, 0.2, "not significant"), (-1, 0.2, "does not"), (-1, 0.01, "the reverse")],
)
def test_classify_claim_holds_only_for_significant_positive_difference(
    script, mean_difference, p_value, expected_prefix
):
    assert script.classify_claim(mean_difference, p_value).startswith(expected_prefix)
