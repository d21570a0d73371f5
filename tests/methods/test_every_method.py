"""Invariants of every registered method, on any text."""

import json
import os
import random
import subprocess
import sys
import textwrap
from dataclasses import fields
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nutgraf import pipeline
from nutgraf.methods import METHODS
from nutgraf.methods.common.candidate_pool import CANDIDATE_LIMIT_MESSAGE, MAX_SENTENCES
from nutgraf.schema.records import Article
from nutgraf.settings import MAX_WORDS
from toy_clusters import generate_random_texts, make_articles, summarize_texts

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")  # a division by zero then fails the summary
ROOT = Path(__file__).parents[2]
PUBLISHED_METHODS = [name for name in METHODS if not name.startswith("learned")]

NEWS = (
    "The harbour bridge closed on Monday after a cargo ship struck one of its pillars. "
    "Engineers said the harbour bridge would stay closed for at least three weeks. "
    "Ferries will carry commuters across the harbour until the repairs are done."
)
EDGE_CASE_TEXTS = {
    "capitals": [NEWS.upper()],
    "one article": [NEWS],
    "one short sentence": ["The bridge closed today."],
    "one word": ["Bridge"],
    "more sentences than words": ["Bridge closed. Closed bridge. Bridge bridge. Closed closed. Bridge. Closed."],
    "one sentence many times": ["The bridge closed today. " * 50, "The bridge closed today."],
    "stop words": ["It is what it is. They were not there. So be it."],
    "nothing in common": ["Ants march.", "Bees hum.", "Cats nap."],
    "no punctuation": [NEWS.replace(".", "").lower() * 8],
    "no space after a full stop": [NEWS.replace(". ", ".")],
    "hard wraps": [textwrap.fill(NEWS, 40)],
    "CRLF": [NEWS.replace(". ", ".\r\n\r\n")],
    "control characters": [NEWS.replace(" a", "\x00 \x1b\x0ca")],
    "digits": [f"The count reached {'7' * 5000} on Monday. {NEWS}"],
    "unclosed quotes and tags": [f'"{NEWS}', f"<p><b>{NEWS} (See"],
    "one long quotation": [f"“{NEWS}”"],
    "Chinese": ["大桥周一因货船撞上桥墩而关闭。工程师说大桥至少关闭三周。", "渡轮将在大桥关闭期间运送乘客。"],
    "Russian": ["Мост закрыли в понедельник после удара судна. Инженеры говорят, что мост закрыт на три недели."],
    "an empty article among them": ["", " \n", NEWS],
}


def summarize_and_validate(texts, word_budget, methods=METHODS, **overrides):
    """Return the summary of `texts` by each of `methods`, asserting status, budget, uniqueness and source offsets."""
    articles = [Article(str(i), text) for i, text in enumerate(texts)]
    summaries = pipeline.summarize_cluster(
        articles, pipeline.load_settings(method=list(methods), words=word_budget, **overrides)
    )
    for summary in summaries:
        assert summary.status != "failed", (summary.method, summary.message)
        assert (summary.status == "ok") == bool(summary.sentences)
        assert summary.words <= word_budget
        assert summary.language == "zh" or len(summary.text.split()) == summary.words
        assert len({sentence[:3] for sentence in summary.sentences}) == len(summary.sentences)
        for doc_id, start, end, text, *_ in summary.sentences:
            source = texts[int(doc_id)]
            assert 0 <= start < end <= len(source)
            assert summary.method not in PUBLISHED_METHODS or keep_alphanumerics(text) == keep_alphanumerics(
                source[start:end]
            )
    return summaries


def keep_alphanumerics(text):
    """Return `text` without its non-alphanumeric characters."""
    return "".join(filter(str.isalnum, text))


@pytest.mark.parametrize("word_budget", [30, MAX_WORDS])
@pytest.mark.parametrize("kind", EDGE_CASE_TEXTS)
def test_every_method_summarizes_edge_case_text(kind, word_budget):
    assert {
        summary.status for summary in summarize_and_validate(EDGE_CASE_TEXTS[kind], word_budget, query="bridge")
    } == {"ok"}


def test_status_is_empty_when_no_sentence_fits():
    assert {(s.status, s.message) for s in summarize_and_validate([NEWS], 3)} == {
        ("empty", "no sentence fits in 3 words")
    }


TEXT_FRAGMENTS = st.one_of(
    st.text(max_size=12),
    st.sampled_from([*NEWS.split(), ". ", "! ", "。", "\n", "\n\n", '"', "“", "”", "(", ")", "大桥", "关闭", "\ud800"]),
)


@given(
    st.lists(st.lists(TEXT_FRAGMENTS, max_size=60).map(" ".join), min_size=1, max_size=4),
    st.sampled_from([1, 2, 5, 20, 100, MAX_WORDS]),
    st.none() | TEXT_FRAGMENTS,
    st.sampled_from([None, "en", "fr", "zh"]),
)
def test_methods_agree_on_status_for_arbitrary_unicode(texts, word_budget, query, language):
    assert (
        len({summary.status for summary in summarize_and_validate(texts, word_budget, query=query, language=language)})
        == 1
    )


def iterate_boundary_overrides(parameters):
    """Yield a one-field override for each choice and range limit of the dataclass `parameters`."""
    for field in fields(parameters):
        if get_origin(field.type) is Literal or field.type is bool:
            yield from ({field.name: value} for value in get_args(field.type) or (False, True))
        else:
            yield from ({field.name: min(limit, 10**12)} for limit in field.metadata.values())


@pytest.mark.parametrize("method", PUBLISHED_METHODS)
def test_method_succeeds_at_parameter_range_limits(method):
    texts = [article.text for article in make_articles(generate_random_texts(0))]
    for overrides in iterate_boundary_overrides(METHODS[method].parameters):
        assert summarize_and_validate(texts, 20, [method], query="cats", **overrides)[0].status == "ok", overrides


def test_message_reports_query_when_method_ignores_it():
    for summary in summarize_and_validate([NEWS], 30, query="ferries"):
        assert ("does not use the query" in (summary.message or "")) != METHODS[summary.method].uses_query


def test_candidate_limit_keeps_query_matches_in_large_cluster():
    rng = random.Random(0)
    vocabulary = [f"w{number}x" for number in range(3000)]
    sentences = [" ".join(rng.choices(vocabulary, k=12)) for _ in range(MAX_SENTENCES + 500)]
    texts = [". ".join(sentences[start::250]) for start in range(250)]
    texts.append("zebras escaped from the city zoo during a storm late on Sunday night")
    for summary in summarize_and_validate(
        [article.text for article in make_articles(texts)], 40, PUBLISHED_METHODS, language="fr"
    ):
        assert summary.words >= 24
        assert summary.method == "lead" or (summary.message == CANDIDATE_LIMIT_MESSAGE and not summary.optimal)
    assert "Zebras" in summarize_texts("mmr", texts, 40, query="zebras").text


SCRIPT = """
import json, random, sys
from nutgraf import pipeline
from nutgraf.methods import METHODS
from toy_clusters import make_articles, generate_random_texts
articles = make_articles(generate_random_texts(0, 400))
random.Random(sys.argv[1]).shuffle(articles)
settings = pipeline.load_settings(method=list(METHODS), words=60, language="en", query="cats and dogs")
print(json.dumps([(s.status, s.sentences, s.objective) for s in pipeline.summarize_cluster(articles, settings)]))
"""


def test_summaries_are_independent_of_row_order_hash_seed_and_thread_count():
    def run_script(number):
        environment = dict.fromkeys(["PYTHONHASHSEED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], number)
        command = [sys.executable, "-c", SCRIPT, number]
        return json.loads(subprocess.check_output(command, cwd=ROOT / "tests", env=os.environ | environment))

    first = run_script("1")
    assert {status for status, _, _ in first} == {"ok"}
    assert run_script("4") == first


@pytest.mark.parametrize("method", PUBLISHED_METHODS)
def test_the_manual_names_the_method_and_its_parameters(method):
    manual = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
    names = [method, *(field.name for field in fields(METHODS[method].parameters))]
    assert [name for name in names if f"`{name}`" not in manual and f"`{name}=" not in manual] == []
