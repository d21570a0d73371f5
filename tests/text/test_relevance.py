import pytest

import nutgraf

TRIAL = "A jury convicted Ines Varga on Monday. Varga had denied the charges at her trial."
MENTION = "The port reopened on Monday. Ships queued for days. Cranes stood idle. Ines Varga once worked there."
NAMESAKE = "The port reopened on Monday. Ships queued for days. Cranes stood idle. Ines Holm once worked there."
UNRELATED = "A crash happened on the coast road. It happened at dawn, before the trial of a new bus."


def test_relevance_orders_clusters_and_message_names_missing_terms():
    summaries = [
        nutgraf.summarize([text], query="What happened to Ines Varga?")
        for text in (TRIAL, MENTION, NAMESAKE, UNRELATED)
    ]
    # A word counts 1 in the first sentence, 3/4 in the second and 1/2 in the fourth; a count c scores c / (c + 1/2).
    expected = [(1 / 1.5 + 1.75 / 2.25) / 2, 0.5, 0.25, 0]
    assert [summary.relevance for summary in summaries] == pytest.approx(expected, abs=1e-6)
    assert [summary.message for summary in summaries[:3]] == [None, None, 'the articles do not mention "Varga"']
    assert summaries[3].message.endswith('the articles do not mention "Ines" or "Varga"')


@pytest.mark.parametrize("query", ["Varga trial", "varga trial", "How did the trial of Varga go?"])
def test_common_query_term_alone_is_no_match(query):
    summary = nutgraf.summarize([UNRELATED], query=query)
    assert summary.relevance == 0
    assert summary.message.lower().endswith('do not mention "varga"')


def test_relevance_does_not_grow_with_article_count():
    texts = [f"{TRIAL} It was day {index}." for index in range(5)]
    assert nutgraf.summarize(texts, query="Varga").relevance == nutgraf.summarize(texts[:1], query="Varga").relevance


def test_acronym_does_not_match_stop_word():
    assert nutgraf.summarize(["The man who fell has recovered."], query="WHO").relevance == 0
    assert nutgraf.summarize(["The WHO sent doctors to the town."], query="WHO").relevance > 0


def test_relevance_is_none_without_query_and_zero_without_query_terms():
    assert nutgraf.summarize([TRIAL]).relevance is None
    summary = nutgraf.summarize([UNRELATED], query="What happened?")
    assert (summary.relevance, "only question words" in summary.message) == (0, True)
