import pytest

import nutgraf
from nutgraf.text.languages import load_language
from nutgraf.text.queries import extract_query_words


@pytest.mark.parametrize(
    ("language", "query", "expected"),
    [
        ("en", "What happened to Ines Varga?", "Ines Varga"),
        ("en", "WHAT HAPPENED TO THE DAM", "DAM"),
        ("en", "Tell me the latest news about the dam, please", "dam"),
        ("en", "Describe the flood. Explain how officials describe it.", "flood officials describe"),
        ("en", "Harbour News ratings", "Harbour News ratings"),
        ("en", "What did the WHO say?", "WHO"),
        ("en", "WHO", "WHO"),
        ("en", "What is going on?", ""),
        ("fr", "Que s'est-il passé à Marlbeck ?", "Marlbeck"),
        ("zh", "大坝发生了什么？", "大坝"),
        ("hi", "बांध टूटा", "बांध टूटा"),
    ],
)
def test_query_words_exclude_stop_words_and_question_phrases(language, query, expected):
    assert extract_query_words(query, load_language(language)) == expected.split()


@pytest.mark.parametrize("method", ["learned", "mmr"])
def test_question_words_do_not_attract_sentences(method):
    text = (
        "The crash happened on the coast road at dawn. Varga was taken to hospital in the city. "
        "Varga works as a driver for the port authority."
    )
    assert "Varga" in nutgraf.summarize([text], method, words=9, query="What happened to Varga?").text
