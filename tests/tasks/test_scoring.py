import pytest

from nutgraf.schema.records import Sentence, Summary
from nutgraf.tasks import scoring


def make_summary(text, method="lead", status="ok", language=None):
    return Summary(method, status, sentences=(Sentence("", 0, 0, text),), articles=1, language=language)


def make_entry(summaries, references):
    return scoring.build_report_entry("c", summaries, [], references, 100)


def test_report_entry_scores_empty_summary_as_zero_and_omits_failed_one():
    entry = make_entry([make_summary("", status="empty"), make_summary("", "ilp", "failed")], ["a b"])
    assert {(row["method"], row["f1"]) for row in entry["scores"]} == {("lead", 0)}


@pytest.mark.parametrize(
    ("summaries", "references", "expected_reason"),
    [
        ([make_summary("a")], [" "], scoring.NO_REFERENCES),
        ([], ["a"], scoring.NO_SUMMARY),
        ([make_summary("", status="failed")], ["a"], scoring.NO_SUMMARY),
        ([make_summary("a-" * 30_000)], ["a"], scoring.UNREADABLE),
    ],
)
def test_report_entry_has_reason_when_cluster_cannot_be_scored(summaries, references, expected_reason):
    entry = make_entry(summaries, references)
    assert (entry["unscored"], entry["rules"], entry["scores"]) == (expected_reason, None, [])


@pytest.mark.parametrize(("language", "text", "expected"), [("fr", "été", "fr(snowball)"), ("en", "大桥", "zh(jieba)")])
def test_rouge_tokenizer_follows_cluster_language_unless_it_would_discard_text(language, text, expected):
    assert make_entry([make_summary(text, language=language)], [text])["rules"] == expected
