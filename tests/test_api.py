import json
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import nutgraf
from nutgraf import InputError, pipeline
from nutgraf.methods import METHODS
from nutgraf.methods.base import Method
from nutgraf.schema import records

ROOT = Path(__file__).parents[1]
ROWS = [json.loads(line) for line in (ROOT / "examples/articles.jsonl").read_bytes().splitlines()]
STORY = [row for row in ROWS if row["cluster_id"] == ROWS[0]["cluster_id"]]


def test_doc_id_of_a_string_is_its_index_in_any_order():
    texts = [row["text"] for row in STORY]
    expected = nutgraf.summarize(texts, verbatim=True).text
    for seed in range(3):
        random.Random(seed).shuffle(texts)
        summary = nutgraf.summarize(iter(texts), verbatim=True)
        assert summary.text == expected == "\n".join(texts[int(s.doc_id)][s.start : s.end] for s in summary.sentences)


def test_other_column_names_date_spellings_and_pandas_give_the_same_summary():
    expected = nutgraf.summarize(STORY)
    assert (expected.articles, expected.first_date) == (len(STORY), min(row["date"] for row in STORY))
    frame = pd.DataFrame(STORY).rename(columns={"text": "Body", "title": "Headline", "date": "Published At"})
    frame["Published At"] = pd.to_datetime(frame["Published At"]).dt.strftime("%d %B %Y")
    assert nutgraf.summarize(frame) == expected


def test_ambiguous_date_raises_without_date_order():
    articles = [{"text": "Dams burst.", "date": "01/02/2024"}]
    assert nutgraf.summarize(articles, date_order="dmy").first_date == "2024-02-01"
    with pytest.raises(InputError, match="`date_order`"):
        nutgraf.summarize(articles)


def test_missing_values_of_pandas_are_articles_without_text():
    frame = pd.DataFrame({"text": ["Dams burst.", None], "title": None, "date": None, "doc_id": None}, dtype="string")
    for articles in (frame, frame.text, ["Dams burst.", pd.NA]):
        summary = nutgraf.summarize(articles)
        assert (summary.text, summary.message) == ("Dams burst.", "articles left out for having no text: 1")


def test_oversized_generator_is_refused_before_it_is_exhausted():
    texts = ("x" for _ in range(records.MAX_CLUSTER_ARTICLES + 10))
    with pytest.raises(InputError, match="past the limit"):
        nutgraf.summarize(texts)
    assert len(list(texts)) == 9


def test_longest_articles_are_truncated_past_analysis_limit(monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_ANALYSED_CHARACTERS", 72)
    texts = ["Dams burst.", "Rain fell on the town. Roads were closed.", "Boats sank in the bay. Crews were rescued."]
    summary = nutgraf.summarize(texts, method="lead")
    assert "only the first 30 characters of each article" in summary.message
    assert {texts[int(s.doc_id)][s.start : s.end] for s in summary.sentences} == {
        "Dams burst.",
        "Rain fell on the town.",
        "Boats sank in the bay.",
    }


def test_message_counts_omitted_articles():
    articles = [{"doc_id": 1, "text": "Dams burst."}, {"doc_id": 1, "text": "Rain fell."}, " ", "Dams burst."]
    summary = nutgraf.summarize(articles)
    assert (summary.text, summary.articles) == ("Dams burst.", 1)
    assert "no text: 1" in summary.message and "doc_id with another text: 1" in summary.message


@pytest.mark.parametrize(("articles", "message"), [([], "no text"), (["One two three four."], "fits in 3 words")])
def test_empty_summary_has_a_reason(articles, message):
    summary = nutgraf.summarize(articles, words=3)
    assert (summary.status, summary.text) == ("empty", "") and message in summary.message


@pytest.mark.parametrize(
    ("articles", "keywords", "message"),
    [
        (["Text."], {"method": "lexrnak"}, "did you mean 'lexrank'"),
        (["Text."], {"method": "ilp,lead"}, "one method"),
        (["Text."], {"words": 0}, "between 1 and"),
        (["Text."], {"words": "100"}, "an integer"),
        (["Text."], {"verbatin": True}, "did you mean 'verbatim'"),
        (["Text."], {"solver": "cbc"}, "native, pulp"),
        (["Text."], {"language": "klingon"}, "unknown language"),
        (["Text."], {"vectors": "absent.bin"}, "no such file"),
        (["Text."], {"stats": "absent"}, "nutgraf stats"),
        ([b"Text."], {}, "article 0 is bytes"),
        ([{"words": "Text."}], {}, "no column 'text'.*name the column of the articles 'text'$"),
        ("articles.jsonl", {}, "is a path"),
        (["monday.txt", str(ROOT / "examples")], {}, "is a path"),
        (["x"] * (records.MAX_CLUSTER_ARTICLES + 1), {}, "past the limit"),
    ],
)
def test_invalid_input_raises_error_that_names_the_cause(articles, keywords, message):
    with pytest.raises(InputError, match=message):
        nutgraf.summarize(articles, **keywords)


def test_keywords_override_the_file_and_a_method_table_overrides_a_plain_key(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text('method = ["ilp", "word-ilp"]\nwords = 50\nleast_words = 4\n[ilp]\nleast_words = 5\nseed = 1\n')
    settings = pipeline.load_settings(config=file, words=60, seed=2)
    assert (settings.methods, settings.words) == (("ilp", "word-ilp"), 60)
    assert [(p.least_words, p.seed) for p in settings.parameters.values()] == [(5, 2), (4, 2)]


def test_the_example_settings_file_is_valid():
    assert pipeline.load_settings(config=ROOT / "conf/settings.toml").parameters["dsc"].alpha == 20


def test_failing_method_does_not_affect_other_methods(monkeypatch):
    monkeypatch.setitem(METHODS, "lead", Method(lambda *_: 1 / 0, METHODS["lead"].parameters, ""))
    summaries = pipeline.summarize_cluster(
        [records.Article("a", "Dams burst.")], pipeline.load_settings(method="lead,ilp")
    )
    assert [(s.status, s.message) for s in summaries] == [
        ("failed", "ZeroDivisionError: division by zero"),
        ("ok", None),
    ]


def test_summarizing_imports_neither_spark_nor_gensim():
    code = "import sys, nutgraf; nutgraf.summarize(['Dams burst.']); print({'pyspark', 'gensim'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


def test_summarize_reads_nested_fields_and_reports_unparsed_date():
    article = {"text": None, "body": "Dams burst.", "title": "Dams burst - Wire", "source": {"name": "Wire"}}
    summary = nutgraf.summarize([article | {"date": "2 hours ago"}])
    assert (summary.text, summary.headline, summary.outlets) == ("Dams burst.", "Dams burst", ("Wire",))
    assert summary.message == "dates left out for not being understood: 1"
