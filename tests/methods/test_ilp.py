"""The ILP variants against hand-computed optima.

French uses hashed vectors, so the same words in any order are paraphrases.
"""

import pytest

from toy_clusters import get_sentences, summarize_texts

P, Q, R, T = "ant bee cat", "cat bee ant", "dog elk fox", "gnu hen jay"
LONG = "ant cat bee ant cat bee"  # three distinct bigrams, and a paraphrase of P

# By articles P is worth 8, Q 6, R 4 and T 2; by sentences T is worth 10.
FREQUENCY_TEXTS = [". ".join(article) for article in ([P, Q, R], [P, Q, R, "koi"], [P, Q], [P, *[T] * 5])]
# P and R are worth 6 and LONG 9. The last sentences are too long for the budget of 6.
LENGTH_TEXTS = [f"{P}. {LONG}. {R}. {' '.join([word] * 7)}" for word in ("owl", "pig", "ram")]


@pytest.mark.parametrize("solver", ["native", "pulp"])
@pytest.mark.parametrize(
    ("method", "texts", "overrides", "expected", "objective"),
    [
        ("ilp", FREQUENCY_TEXTS, {}, {P, Q}, 14),
        ("ilp-sem-constr-df", FREQUENCY_TEXTS, {}, {P, R}, 12),
        ("ilp-sem-constr-sf", FREQUENCY_TEXTS, {}, {P, T}, 18),
        ("word-ilp", FREQUENCY_TEXTS, {"least_weight": 1}, None, 3 * 4 + 3 * 2),
        ("ilp-representatives", LENGTH_TEXTS, {}, {LONG}, 9),
        ("ilp-sem-obj-len-a", LENGTH_TEXTS, {}, {P, R}, 12),  # LONG has 9 + 2
        ("ilp-sem-obj-len-a", LENGTH_TEXTS, {"bonus_weight": 4}, {LONG}, 13),
        ("ilp-sem-obj-len-b", LENGTH_TEXTS, {}, {P, R}, 12 + 4 * 3 / 6),  # R, alone in its group, has no bonus
        ("ilp-sem-obj-len-b", LENGTH_TEXTS, {"bonus_weight": 8}, {LONG}, 17),
        ("ilp-sem-obj-pos", LENGTH_TEXTS, {"bonus_weight": 6}, {P, R}, 12 + 6 + 6 / 3),
    ],
)
def test_ilp_variant_reaches_expected_optimum(method, texts, overrides, expected, objective, solver):
    summary = summarize_texts(method, texts, 6, "fr", solver=solver, **overrides)
    assert summary.objective == pytest.approx(objective)
    assert summary.optimal
    assert get_sentences(summary) in ([expected] if expected else [{P, R}, {Q, R}])


def test_bigrams_below_least_weight_are_ignored():
    assert summarize_texts("ilp", FREQUENCY_TEXTS, 6, least_weight=3).objective == 14
    assert summarize_texts("ilp-sem-constr-df", FREQUENCY_TEXTS, 6, "fr", least_weight=3).objective == 8


def test_least_weight_is_lowered_when_candidates_cannot_fill_word_budget():
    assert get_sentences(summarize_texts("ilp-sem-obj-len-b", [P, R], 6, "fr")) == {P, R}


def test_short_and_quoted_sentences_add_weight_but_are_not_candidates():
    ten_word_sentence = "ant bee cat dog elk fox gnu hen jay koi"
    summary = summarize_texts("ilp", [ten_word_sentence, "ant bee", '"ant bee owl pig ram rat yak owl rat pig!"'], 100)
    assert get_sentences(summary) == {ten_word_sentence}
    assert summary.objective == 3 + 8


def test_bigram_of_two_stop_words_is_not_a_concept():
    assert summarize_texts("ilp", ["ant of the bee"], 4).objective == 2


@pytest.mark.parametrize("weight", ["articles", "sentences"])
@pytest.mark.parametrize(("shared_count", "version_sentences", "article_count"), [(3, 3, 1), (2, 3, 2), (3, 0, 2)])
def test_versions_of_one_article_count_once(shared_count, version_sentences, article_count, weight):
    common = ". ".join(f"{P} {R} koi {word}" for word in ("owl", "pig", "ram")[:shared_count])
    texts = [f"{T}. {common}", f"{common}. {T}. yak"]
    assert (
        summarize_texts("ilp", texts, 3, weight=weight, version_sentences=version_sentences).objective
        == 2 * article_count
    )
    assert summarize_texts("ilp", texts, 3).objective == 4  # by default it counts every article, as `stats` does
