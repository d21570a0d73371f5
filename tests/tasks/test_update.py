from collections import namedtuple
from functools import partial

import pytest

import example_articles as examples
from nutgraf import pipeline
from nutgraf.clustering.history import convert_to_day
from nutgraf.clustering.open_story import OpenStory
from nutgraf.schema.records import Article
from nutgraf.tasks.summarization import generate_task_results
from nutgraf.tasks.update import StoryInput, UpdateRun

COLUMNS = "shard cluster_id reason source record note query reference fingerprint is_duplicate content last_day"
Row = namedtuple("Row", [*Article._fields, *COLUMNS.split()], defaults=[None] * (len(Article._fields) + 12))
SETTINGS = pipeline.load_settings()
*EARLIER_ARTICLES, LAST_ARTICLE = sorted(
    next(iter(examples.group_by_cluster(examples.read_records("")).values())), key=lambda article: article.date
)
STORY = OpenStory.from_articles("s", 0, EARLIER_ARTICLES, 0)


def run_task(article):
    rows = [Row(cluster_id="s", content=STORY.encode(), last_day=STORY.last_day), Row(*article, cluster_id="s")]
    run = UpdateRun(len(EARLIER_ARTICLES), convert_to_day(article.date), 30, True)
    results = list(generate_task_results(SETTINGS, False, iter(rows), partial(StoryInput, run=run)))
    return {name: result[name] for result in results for name in ("record", "summary", "story") if name in result}


def test_updated_story_has_whole_summary_and_update_summary():
    summary = run_task(LAST_ARTICLE)["summary"]
    assert summary["summary"] == pipeline.summarize_cluster([*EARLIER_ARTICLES, LAST_ARTICLE], SETTINGS)[0].text
    assert summary["update_summary"] == pipeline.summarize_update([LAST_ARTICLE], EARLIER_ARTICLES, SETTINGS)[0].text
    assert {sentence["doc_id"] for sentence in summary["update_sentences"]} == {LAST_ARTICLE.doc_id}


def test_update_summary_is_empty_when_article_only_repeats():
    article = EARLIER_ARTICLES[0]
    summary = run_task(article._replace(doc_id="copy", text=f"{article.text} "))["summary"]
    assert (summary["status"], summary["change"], summary["update_summary"]) == ("ok", "updated", "")


@pytest.mark.parametrize(
    ("article", "status"),
    [(EARLIER_ARTICLES[0], "duplicate"), (LAST_ARTICLE._replace(doc_id=EARLIER_ARTICLES[0].doc_id), "rejected")],
)
def test_story_is_unchanged_by_article_with_stored_text_or_doc_id(article, status):
    results = run_task(article)
    assert (results["record"]["status"], "summary" in results) == (status, False)
    assert results["story"]["content"] == STORY.encode()


def test_given_cluster_id_starts_new_story_after_window():
    summary = run_task(LAST_ARTICLE._replace(date="2099-01-01"))["summary"]
    assert (summary["change"], summary["articles"], summary["update_summary"]) == ("new", 1, summary["summary"])
