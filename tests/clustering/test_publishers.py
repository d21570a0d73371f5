import pytest

import example_articles as examples
from nutgraf.clustering import rounds
from nutgraf.clustering.feed import Feed
from nutgraf.clustering.publishers import remove_publisher
from nutgraf.schema.records import Article

NOTICE = (
    "Readers who value independent reporting can support our newsroom with a monthly donation. Our journalists "
    "follow a published code of ethics, and corrections appear promptly. Reproduction without written permission is "
    "forbidden. Download the mobile application for alerts, puzzles, podcasts and recipes."
)
BRIEFS = [
    Article("a", "A ferry ran aground near the harbour in fog. Tugs freed it at high tide.", "Ferry runs aground"),
    Article("b", "A bakery won the national prize for rye bread. Judges praised its crust.", "Bakery wins prize"),
]


def count_stories(articles):
    return len(set(rounds.cluster_in_memory(enumerate(articles)).values()))


@pytest.mark.parametrize(
    ("title", "outlet", "expected"),
    [
        ("Ferry runs aground | The Port Bugle", None, ("Ferry runs aground", "She told the in time.")),
        ("Ferry runs aground", "portbugle.example", ("Ferry runs aground", "She told the in time.")),
        (
            "Ferry runs aground - six hurt",
            "Time",
            ("Ferry runs aground - six hurt", "She told the Port Bugle in time."),
        ),
        ("Obituary - Port Bugle", None, ("Obituary - Port Bugle", "She told the Port Bugle in time.")),
        ("Live: Ferry runs aground", "Port Bugle", ("Ferry runs aground", "Live She told the in time.")),
    ],
)
def test_remove_publisher_removes_only_its_name(title, outlet, expected):
    parts = remove_publisher(title, "She told the Port Bugle in time.", outlet)
    assert tuple(" ".join(part.split()) for part in parts) == expected


@pytest.mark.parametrize(
    ("title", "text", "outlet"),
    [
        ("{}", "{}\n\n" + NOTICE, None),
        ("", NOTICE + "\n\n{}", None),
        ("Morning Coastal Briefing: {}", "{}", None),
        ("{} - Port Velmar Evening Bugle", "{} The Port Velmar Evening Bugle was there", None),
        ("{}", "Port Velmar Evening Bugle {} Port Velmar Evening Bugle", "Port Velmar Evening Bugle"),
    ],
)
def test_publisher_and_boilerplate_join_no_stories(title, text, outlet):
    articles = [a._replace(title=title.format(a.title), text=text.format(a.text), outlet=outlet) for a in BRIEFS]
    assert count_stories(articles) == 2
    feed = Feed(30)
    assert feed.add_articles(articles[:1]) != feed.add_articles(articles[1:])


@pytest.mark.parametrize("has_title", [True, False])
def test_wire_copies_are_one_story(has_title):
    for record in examples.read_records("")[::4]:
        article = Article("", record["text"], record["title"] if has_title else None)
        assert count_stories([article, article._replace(text=f"{article.text}\n\n{NOTICE}")]) == 1
