from datetime import date

import pytest

from nutgraf import pipeline
from nutgraf.schema.records import Article
from nutgraf.timelines.date_references import NO_DAY, find_date_references

WEDNESDAY = "2024-05-08"


def resolve_texts(*dated_texts, language="en"):
    articles = [Article(str(index), text, date=day) for index, (day, text) in enumerate(dated_texts)]
    references = find_date_references(pipeline.analyse_cluster(articles, language))
    return [(None if r.day == NO_DAY else date.fromordinal(r.day).isoformat(), r.is_event_date) for r in references]


@pytest.mark.parametrize(
    ("text", "expected_date", "is_event_date"),
    [
        ("The dam burst on Friday.", "2024-05-03", True),
        ("The dam burst on Wednesday.", WEDNESDAY, True),
        ("The dam burst last Wednesday.", "2024-05-01", True),
        ("The dam burst yesterday.", "2024-05-07", True),
        ("The dam burst last night.", "2024-05-07", True),
        ("The dam burst on May 3.", "2024-05-03", True),
        ("The dam burst on Friday, May 3.", "2024-05-03", True),
        ("The dam burst on 3rd May.", "2024-05-03", True),
        ("The dam burst on Dec. 30.", "2023-12-30", True),
        ("The dam burst on 3 April last year.", "2023-04-03", True),
        ("The dam burst on May 3, 1998.", "1998-05-03", True),
        ("The dam burst on 3 May 1998.", "1998-05-03", True),
        ("The dam burst on 1998-05-03 after heavy rain.", "1998-05-03", True),
        ("The mayor said on Monday that she will resign.", "2024-05-06", True),
        ("The mayor will resign, officials said on Monday.", "2024-05-06", True),
        ("The court will rule on Friday.", "2024-05-10", False),
        ("On Friday the court will rule on the case.", "2024-05-10", False),
        ("The trial is scheduled for Jan. 6.", "2025-01-06", False),
        ("The road has been closed since Monday.", "2024-05-06", False),
        ("Residents criticized Monday's decision.", "2024-05-06", False),
        ("The market opened every Friday.", None, False),
        ("The dam burst on Thursday.", None, False),  # six days ago, or tomorrow in an updated article
        ("The trial begins on Monday.", None, False),
        ('The mayor said: "The dam burst yesterday."', None, False),
        ("The dam burst on February 30.", None, False),
    ],
)
def test_english_expression_resolves_to_expected_day(text, expected_date, is_event_date):
    assert resolve_texts((WEDNESDAY, text)) == [(expected_date, is_event_date)]


@pytest.mark.parametrize("text", ["Up to 3 may have died.", "The dam burst in May 2021.", "They march 20 miles."])
def test_text_without_a_day_has_no_reference(text):
    assert resolve_texts((WEDNESDAY, text)) == []


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "Le barrage a cédé vendredi.", ("2024-05-03", True)),
        ("fr", "Le barrage a cédé avant-hier.", ("2024-05-06", True)),
        ("fr", "Le barrage a cédé le 1er mai.", ("2024-05-01", True)),
        ("fr", "Le tribunal statuera vendredi.", ("2024-05-10", False)),
        ("zh", "大坝于5月3日决堤。", ("2024-05-03", True)),
        ("zh", "大坝于6日决堤。", ("2024-05-06", True)),
        ("zh", "大坝昨天决堤。", ("2024-05-07", True)),
        ("de", "Der Damm brach am 2024-05-03 nach starkem Regen.", ("2024-05-03", True)),
    ],
)
def test_other_languages_resolve_to_expected_day(language, text, expected):
    assert resolve_texts((WEDNESDAY, text), language=language) == [expected]


def test_undated_article_resolves_only_full_dates():
    text = "The dam burst on May 3, 1998. The road reopened on Friday."
    assert resolve_texts((None, text)) == [("1998-05-03", True), (None, False)]


def test_distant_date_takes_the_year_that_other_articles_attest():
    attesting = [("2019-05-04", "The dam burst on May 3."), ("2020-01-02", "A dam failed on May 3, 2019.")]
    recollection = ("2023-11-01", "The town flooded on May 3.")
    assert resolve_texts(recollection) == [("2023-05-03", True)]
    assert resolve_texts(*attesting, recollection)[-1] == ("2019-05-03", True)


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_placeholder_publication_date_raises_no_error(day):
    references = resolve_texts((day, "The dam burst yesterday. The court will rule tomorrow. It rained on May 3."))
    assert len(references) == 3
