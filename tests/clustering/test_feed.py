import pytest

import example_articles as examples
from nutgraf.clustering import open_story, profiles, rounds
from nutgraf.clustering.article_ids import format_story_id, hash_article, index_articles
from nutgraf.clustering.feed import Feed
from nutgraf.clustering.history import History, convert_to_day
from nutgraf.clustering.open_story import OpenStory, merge_stories
from synthetic_stories import format_day, make_story_article

DAY_ZERO = convert_to_day(format_day(0))


def add_run(feed, *specifications):
    articles = [
        make_story_article(subjects, f"{feed.history.article_count}.{index}", day)
        for index, (subjects, day) in enumerate(specifications)
    ]
    return feed.add_articles(articles)


def test_first_run_gives_ids_of_batch_clustering():
    articles = [examples.make_article(record) for record in examples.read_records()]
    story_keys = rounds.cluster_in_memory(index_articles(articles).items())
    assert Feed(3000).add_articles(articles) == [format_story_id(story_keys[hash_article(a)]) for a in articles]


@pytest.mark.parametrize("max_indexed_articles", [0, 1000])
def test_feed_recovers_example_stories_day_by_day(monkeypatch, max_indexed_articles):
    monkeypatch.setattr(profiles, "MAX_INDEXED_ARTICLES", max_indexed_articles)
    records = sorted(examples.read_records(""), key=lambda record: record["date"])
    feed, cluster_ids = Feed(60), []
    for day in dict.fromkeys(record["date"] for record in records):
        cluster_ids += feed.add_articles([examples.make_article(r) for r in records if r["date"] == day])
    assert examples.get_partition(cluster_ids) == examples.get_partition(record["cluster_id"] for record in records)


@pytest.mark.parametrize(("day", "is_joined"), [(1, True), (5, True), (6, False), (-20, True), (None, True)])
def test_article_joins_story_unless_it_is_past_window(day, is_joined):
    feed = Feed(5)
    assert (add_run(feed, ("a", 0)) == add_run(feed, ("a", day))) == is_joined


def test_window_counts_from_last_article():
    feed = Feed(5)
    assert len({add_run(feed, ("a", day))[0] for day in (0, 4, 8, 12)}) == 1


def test_window_splits_story_within_one_run():
    assert examples.get_partition(add_run(Feed(5), ("a", 0), ("a", 4), ("a", 10))) == [[0, 1], [2]]


def test_late_article_does_not_reopen_closed_story():
    feed = Feed(5)
    first_ids = add_run(feed, ("a", 0))
    add_run(feed, ("b", 10))
    assert add_run(feed, ("a", 1)) != first_ids


@pytest.mark.parametrize("wrong_run", [[("b", 1), ("c", 1), ("d", 200)], [("d", 30_000)]])
def test_mistyped_date_closes_no_story(wrong_run):
    feed = Feed(5)
    first_ids = add_run(feed, ("a", 0))
    add_run(feed, *wrong_run)
    assert add_run(feed, ("a", 2)) == first_ids


def test_clock_recovers_from_run_of_future_dates():
    history = History(5).advance_clock({format_day(9000): 3}).advance_clock({format_day(1): 1})
    assert history.day == DAY_ZERO + 1


def test_undated_feed_counts_runs_as_days_until_first_date():
    feed = Feed(2)
    closed_ids = add_run(feed, ("a", None))
    open_ids = [add_run(feed, (subject, None)) for subject in "bcd"][-1]
    cluster_ids = add_run(feed, ("a", 0), ("d", 0))
    assert (cluster_ids[:1] == closed_ids, cluster_ids[1:] == open_ids) == (False, True)


@pytest.mark.parametrize("subjects", ["ab", "ba"])
def test_older_id_survives_merge(subjects):
    feed = Feed(30)
    (older_id,), (newer_id,) = (add_run(feed, (subject, day)) for day, subject in enumerate(subjects))
    assert older_id != newer_id
    assert add_run(feed, *[("a b", 2)] * 3) == [older_id] * 3
    assert feed.resolve_id(newer_id) == older_id


def test_stems_of_closed_stories_are_forgotten():
    feed, stem_counts = Feed(2), []
    for day in range(8):
        add_run(feed, (f"s{day}", day))
        stem_counts.append(len(feed.history.stems))
    assert stem_counts[2:] == [3 * 40] * 6


def test_stored_story_is_bounded_and_keeps_its_totals():
    story = None
    for day in range(2 * open_story.MAX_ARTICLES):
        article = make_story_article("a", day, day)._replace(outlet="Wire")
        addition = OpenStory.from_articles("s", day, [article._replace(text=article.text * 100)], 0)
        story = merge_stories([story, addition]) if story else addition
        story = OpenStory.decode(story.encode(), story.last_day)
    assert [article.doc_id for article in story.articles] == [f"a-{day}" for day in (*range(10), *range(60, 100))]
    assert {len(article.text) for article in story.articles} == {open_story.MAX_CHARACTERS}
    assert (story.article_count, story.outlet_counts, story.created) == (100, {"Wire": 100}, 0)
    assert (story.first_date, story.last_day) == (format_day(0), DAY_ZERO + 99)
