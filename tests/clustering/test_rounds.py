import random
from collections import Counter

import pytest

import example_articles as examples
from nutgraf.clustering import rounds
from nutgraf.schema.records import Article
from synthetic_stories import format_day, make_words

RECORDS = examples.read_records()


def cluster_articles(articles):
    ids = random.Random(1).sample(range(2**62), len(articles))
    story_ids = rounds.cluster_in_memory(zip(ids, articles, strict=True))
    return [story_ids[id_] for id_ in ids]


def make_article(tokens, day=None):
    return Article("", " ".join(tokens), date=format_day(day), language="en")


@pytest.mark.parametrize("missing", [{}, {"date": None}, {"title": None}])
def test_clustering_recovers_example_stories_in_each_language(missing):
    story_ids = cluster_articles([examples.make_article(record | missing) for record in RECORDS])
    assert examples.get_partition(story_ids) == examples.get_partition(record["cluster_id"] for record in RECORDS)


def test_clustering_keeps_single_story_whole_and_unrelated_articles_apart():
    clusters = list(examples.group_by_cluster(RECORDS).values())
    assert len(set(cluster_articles(clusters[0]))) == 1
    assert len(set(cluster_articles([articles[0] for articles in clusters]))) == len(clusters)


def test_story_id_is_minimum_article_id_for_any_input_order():
    articles = [(7 * n - 90, examples.make_article(record)) for n, record in enumerate(RECORDS)]
    story_ids = rounds.cluster_in_memory(articles)
    assert story_ids == rounds.cluster_in_memory(reversed(articles))
    assert all(story == min(id_ for id_ in story_ids if story_ids[id_] == story) for story in story_ids.values())


def test_clustering_yields_singletons_without_common_terms():
    assert cluster_articles([]) == []
    assert (
        len(set(cluster_articles([make_article(["the", "of"]), make_article(["..."]), make_article(["zebra"], 3)])))
        == 3
    )


def test_clustering_does_not_chain_drifting_topic():
    vocabulary = make_words("w", 1000)
    sizes = Counter(cluster_articles([make_article(vocabulary[3 * day : 3 * day + 30], day) for day in range(300)]))
    assert 2 < max(sizes.values()) <= 30


@pytest.mark.parametrize(("events", "expected"), [(2, 1), (80, 80)])
def test_time_gap_splits_frequent_topic_but_not_rare_topic(events, expected):
    articles = [
        make_article(
            make_words("subject", 60) + make_words(f"e{event}", 8) + make_words(f"e{event}a{n}", 5), 60 * event
        )
        for event in range(events)
        for n in range(3)
    ]
    assert len(set(cluster_articles(articles))) == expected


def test_clustering_merges_story_across_blocks_with_undated_articles():
    generator = random.Random(0)
    articles = [
        make_article(
            make_words(subject, 4) * 3 + generator.sample(make_words(subject, 40), 30),
            generator.choice([None, 0, 0, 1]),
        )
        for subject in "ab"
        for _ in range(4 * rounds.BLOCK_SIZE)
    ]
    assert examples.get_partition(cluster_articles(articles)) == examples.get_partition(a.text[0] for a in articles)
