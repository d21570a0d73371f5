"""The baseline methods against hand-computed values."""

from math import log

import numpy as np
import pytest

from analysed import make_cluster
from nutgraf import pipeline
from nutgraf.methods import centroid
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.text.cluster import Cluster
from nutgraf.text.corpus_statistics import CorpusStatistics
from toy_clusters import FOUR_SENTENCES, make_articles, make_pool, select_sentences, summarize_texts


def summarize_with_lead(articles, word_budget):
    """Return the text of the `lead` summary of `articles` within `word_budget`."""
    return pipeline.summarize_cluster(
        articles, pipeline.load_settings(method="lead", words=word_budget, language="en")
    )[0].text


def test_lead_orders_articles_by_descending_date_then_id():
    articles = [
        Article("a", "Ants march. Bees hum.", date="2031-05-01"),
        Article("c", "Cats nap. Dogs dig deep holes. Elks run.", date="2031-05-02"),
        Article("b", "Foxes hide. Ants march.", date="2031-05-02"),
    ]
    assert (
        summarize_with_lead(articles, 8) == "Foxes hide.\nAnts march.\nCats nap."
    )  # it does not skip ahead to the elks
    assert (
        summarize_with_lead(articles, 99)
        == "Foxes hide.\nAnts march.\nCats nap.\nDogs dig deep holes.\nElks run.\nBees hum."
    )


def test_lead_skips_sentence_longer_than_budget():
    assert summarize_with_lead([Article("a", "Dogs dig very deep holes. Cats nap.")], 4) == "Cats nap."


def test_freqsum_ranks_by_mean_probability_and_skips_near_duplicates():
    # Mean counts: 5/2, 6/3, 5/3 and 1.
    assert select_sentences("freqsum", FOUR_SENTENCES, 5, redundancy=0.55) == {"ant bee", "ant bee cat"}
    assert select_sentences("freqsum", FOUR_SENTENCES, 5, redundancy=0.54) == {"ant bee", "ant dog gnu"}


def test_sumbasic_squares_the_probabilities_of_used_words():
    # After "ant bee", ant is 0.09 and bee 0.04. The other means are then 0.077, 0.097 and 0.1.
    assert select_sentences("sumbasic", FOUR_SENTENCES, 5, top_word=False) == {"ant bee", "elk fox"}
    # Of the five words at 0.1, cat comes first.
    assert select_sentences("sumbasic", FOUR_SENTENCES, 5) == {"ant bee", "ant bee cat"}
    # Sums: 0.6 is the highest; then 0.13 against 0.2.
    assert select_sentences("sumbasic", FOUR_SENTENCES, 5, top_word=False, score="sum") == {"ant bee cat", "elk fox"}


def test_centroid_features_match_expected_values():
    texts = ["ant bee. ant cat. ant ant dog"]
    cluster, pool = pipeline.analyse_cluster(make_articles(texts), "en"), make_pool(texts)
    assert centroid.compute_centroid_values(pool) == pytest.approx([4 * log(4 / 3) + log(4)] * 3)
    assert centroid.compute_positional_values(cluster, pool) == pytest.approx([1, 2 / 3, 1 / 3])
    assert centroid.compute_first_sentence_overlaps(cluster, pool).tolist() == [2, 1, 2]
    assert select_sentences("centroid", texts, 5) == {"ant bee", "ant ant dog"}  # 3, 2.17 and 2.33
    assert select_sentences("centroid", texts, 5, overlap_weight=0) == {"ant bee", "ant cat"}


def test_lexrank_selects_hub_of_star_graph():
    # The hub's cosine with each other sentence is 0.916 / (sqrt 3 * 1.852) = 0.286.
    star = ["ant dog. bee elk. cat fox. ant bee cat"]
    assert select_sentences("lexrank", star, 3, threshold=0.28) == {"ant bee cat"}
    assert select_sentences("lexrank", star, 3, threshold=0.29) == {"ant dog"}


def test_mmr_trades_relevance_against_redundancy():
    # Cosines with the query: 0.487, 0.266, 0.219 and 0. At 0.7, the second pick has 0.022, 0.121 or 0.
    assert select_sentences("mmr", FOUR_SENTENCES, 5, query="ants") == {"ant bee", "ant dog gnu"}
    assert select_sentences("mmr", FOUR_SENTENCES, 5, query="ants", relevance_weight=1) == {"ant bee", "ant bee cat"}
    assert select_sentences("mmr", FOUR_SENTENCES, 5, query="ants", relevance_weight=0.1) == {"ant bee", "elk fox"}


@pytest.mark.parametrize(
    ("weights", "second"),
    [
        ({"importance_weight": 1}, "ant bee cat"),  # 0.546, 0.450 and 0
        ({"importance_weight": 1, "novelty_weight": 1}, "ant dog gnu"),  # 1, 1.343 and 1
        ({"coverage_weight": 1}, "elk fox"),  # 0.536, 1.073 and 1.609 a word
        ({"importance_weight": 1, "balance_weight": 1}, "ant dog gnu"),  # 1.046, 1.450 and 1
    ],
)
def test_ncbsum_selection_follows_each_score_weight(weights, second):
    zero_weights = dict.fromkeys(["importance_weight", "novelty_weight", "coverage_weight", "balance_weight"], 0)
    texts = ["ant bee. ant bee cat", "ant dog gnu. elk fox"]
    assert select_sentences("ncbsum", texts, 5, query="ants", query_share=1, **zero_weights | weights) == {
        "ant bee",
        second,
    }


@pytest.mark.parametrize("method", ["dsc", "manifold", "mmr", "ncbsum"])
@pytest.mark.parametrize("query", ["zebras", "of the", "?"])
def test_unmatched_query_is_reported_and_leaves_summary_unchanged(method, query):
    summary = summarize_texts(method, FOUR_SENTENCES, 5, query=query)
    assert summary.message.startswith("no word of the query is in the articles")
    assert summary.text == summarize_texts(method, FOUR_SENTENCES, 5).text


def test_corpus_idf_changes_term_weights_but_not_sentence_similarities():
    cluster = make_cluster("The dam burst. The dam held water. Water rose fast.")
    keys = np.sort(cluster.term_keys)
    statistics = CorpusStatistics(100, keys, np.arange(1, len(keys) + 1), keys[:0])
    expected, actual = (
        build_candidate_pool(Cluster(cluster.articles, cluster.language, argument), Settings(), 1)
        for argument in (None, statistics)
    )
    assert actual.similarities.any() and (actual.similarities == expected.similarities).all()
    assert actual.idf != pytest.approx(expected.idf)
