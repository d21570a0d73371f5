from nutgraf.report import score_totals
from nutgraf.schema.records import Sentence, Summary
from nutgraf.schema.tables import REPORT_ENTRY
from nutgraf.spark.transforms import report_data
from nutgraf.tasks.scoring import NO_SUMMARY, build_report_entry

SPECIAL_CHARACTER_ID = "it's \\ ${x} 云"


def make_entry(cluster_id, article_count, text):
    summary = Summary("lead", "ok", sentences=(Sentence("", 0, 0, text),), articles=article_count)
    return build_report_entry(cluster_id, [summary], [], ["a b c"], 100)


def test_collect_report_data_keeps_top_best_and_worst_stories(spark, monkeypatch):
    rows = [
        make_entry("big", 9, "a b x"),
        make_entry(SPECIAL_CHARACTER_ID, 5, "a b x y"),
        make_entry("tied", 5, "a b y"),
        make_entry("best", 1, "a b c"),
        make_entry("bad", 2, "z"),
        build_report_entry("orphan", [], [], ["a b c"], 100),
    ]
    entries = spark.createDataFrame(rows, REPORT_ENTRY)
    monkeypatch.setattr(score_totals, "_EXTREME_CLUSTER_COUNT", 1)
    monkeypatch.setattr(report_data, "MAX_STORIES", 2)

    actual = report_data.collect_report_data(entries, 100, is_scored=True)
    assert [story["cluster_id"] for story in actual.top_stories] == ["big", SPECIAL_CHARACTER_ID]
    assert [story["cluster_id"] for story in actual.extreme_stories] == ["best", "bad"]
    assert [header["cluster_id"] for header in actual.headers] == ["tied"]
    assert (actual.cluster_count, actual.evaluation["clusters"]) == (5, 5)
    assert actual.evaluation["unscored"] == {NO_SUMMARY: {"clusters": 1, "examples": ["orphan"]}}

    monkeypatch.setattr(report_data, "MAX_STORY_BYTES", rows[0]["story_bytes"])
    monkeypatch.setattr(report_data, "MAX_HEADLINES", 3)
    truncated = report_data.collect_report_data(entries, 100, is_scored=False)
    assert truncated[:4] == (5, actual.top_stories[:1], [], None)
    assert [header["cluster_id"] for header in truncated.headers] == [SPECIAL_CHARACTER_ID, "tied"]
