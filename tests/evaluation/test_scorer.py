import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nutgraf import InputError, Sentence, Summary, rouge
from nutgraf.evaluation import METRICS, References, format_signature
from nutgraf.evaluation.porter import stem_word
from nutgraf.evaluation.scorer import MAX_TOKENS

texts = st.lists(st.sampled_from(["a ", "b ", "c ", "d-e ", "\n"]), max_size=25).map("".join)


def test_rouge_n_clips_counts_and_pools_references():
    scores = rouge("the cat the cat", ["the cat sat", "a dog saw the cat the end"])
    assert scores["rouge-1"][:2] == pytest.approx((5 / 10, 5 / 8))
    assert scores["rouge-2"][:2] == pytest.approx((3 / 8, 3 / 6))
    assert scores["rouge-1"].f1 == pytest.approx(5 / 9)


def test_rouge_l_takes_union_over_summary_lines():
    assert rouge("c d\na b", "a b c d e")["rouge-l"].recall == pytest.approx(4 / 5)
    assert rouge("c d a b", "a b c d e")["rouge-l"].recall == pytest.approx(2 / 5)


def test_rouge_w_scores_consecutive_matches_higher():
    assert rouge("a b x y", "a b c d")["rouge-w"].precision == pytest.approx(2 / 4)
    assert rouge("a x c y", "a b c d")["rouge-w"].precision == pytest.approx(2 ** (1 / 1.2) / 4)


def test_rouge_su4_skips_at_most_four_words():
    # The summary has one pair and, its last word being left out, one unigram.
    assert rouge("a z", "a b c d e z")["rouge-su4"].precision == 1
    assert rouge("a z", "a b c d e f z")["rouge-su4"].precision == 0.5


@pytest.mark.parametrize(("words", "recall"), [(2, 1), (3, 2 / 3), (0, 3 / 4), (None, 3 / 4)])
def test_word_limit_truncates_summary_and_reference(words, recall):
    assert rouge("a b\nx d", "a\nb c d", words)["rouge-1"].recall == pytest.approx(recall)


@pytest.mark.parametrize(
    ("word", "expected"),
    [("geese", "goose"), ("best", "good"), ("was", "was"), ("hopping", "hop"), ("environmental", "environ")],
)
def test_stem_word_matches_expected_values(word, expected):
    assert stem_word(word) == expected


@given(texts, texts.filter(str.strip))
def test_score_is_bounded_and_repeatable_on_same_references(summary, reference):
    references = References(reference)
    scores = references.score(summary)
    assert all(0 <= value <= 1 + 1e-12 for score in scores.values() for value in score)
    assert scores["rouge-l"].recall <= scores["rouge-1"].recall
    assert references.score(summary) == scores


def test_rouge_returns_only_requested_metrics():
    assert list(rouge("a", "a")) == list(METRICS)
    assert list(rouge("a", "a", metrics=["rouge-2"])) == list(rouge("a", "a", metrics="rouge-2")) == ["rouge-2"]


def test_rouge_scores_summary_object_by_text_and_empty_summary_as_zero():
    assert rouge(Summary("lead", "ok", sentences=(Sentence("1", 0, 3, "a b"),)), "a b")["rouge-2"].f1 == 1
    assert {score.f1 for score in rouge("", "a b").values()} == {0}


def test_rouge_keeps_accents_and_stems_when_language_is_french():
    assert rouge("pêche", "pâche")["rouge-1"].f1 == 1  # English rules see "p" and "che"
    assert rouge("pêche", "pâche", language="fr")["rouge-1"].f1 == 0
    decomposed = unicodedata.normalize("NFD", "L’école évacuée")
    assert rouge(decomposed, "l'École évacuer", language="fr-CA")["rouge-2"].f1 == 1


def test_rouge_counts_words_without_punctuation_when_language_is_chinese():
    assert rouge("政府，宣布。计划", "政府宣布停电", language="zh")["rouge-1"].recall == pytest.approx(2 / 3)
    assert rouge("政府，宣布。计划", "政府宣布停电", words=2, language="zh")["rouge-2"].f1 == 1


@pytest.mark.parametrize(
    ("summary", "reference", "tokenizer_name", "recall"),
    [
        ("政府宣布计划", "政府宣布停电", "zh(jieba)", 2 / 3),
        ("Мост закрыт", "мост открыт", "und(unicode)", 1 / 2),
        ("पुल बंद", "पुल खुला", "und(unicode)", 1 / 2),
        ("橋が閉", "橋が開く", "und(unicode)", 2 / 4),
        ("the bridge", "The bridge in 东京 reopened after the storm", "en(1.5.5)", 2 / 7),
    ],
)
def test_tokenizer_is_inferred_from_script_when_language_is_missing(summary, reference, tokenizer_name, recall):
    references = References(reference)
    assert references.tokenizer.name == tokenizer_name
    assert references.score(summary)["rouge-1"].recall == pytest.approx(recall)


def test_format_signature_lists_word_limit_and_distinct_tokenizers():
    assert "words:all|lang:en(1.5.5),fr(snowball)|" in format_signature(
        0, ["fr(snowball)", "en(1.5.5)", "fr(snowball)"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"references": [" "]}, "at least one reference"),
        ({"summary": ["a", "b"]}, "one sentence a line"),
        ({"words": -1}, "whole number"),
        ({"language": "frnech"}, "unknown language"),
        ({"metrics": ["rouge2"]}, "did you mean 'rouge-2'"),
        ({"summary": "a-" * (MAX_TOKENS + 1)}, "up to 20,000 tokens"),
    ],
)
def test_rouge_raises_input_error_for_invalid_argument(arguments, message):
    with pytest.raises(InputError, match=message):
        rouge(**{"summary": "a", "references": "a"} | arguments)
