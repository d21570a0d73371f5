import random
from datetime import date, datetime

import numpy as np
import pytest

import example_articles as examples
import nutgraf
from nutgraf.schema.records import Article
from nutgraf.timelines import date_ranker, retrieval

ARTICLES = [
    {"date": "2024-05-06", "text": "A dam near Marlbeck burst on Friday and flooded 300 homes. He was not hurt."},
    {"date": "2024-05-04", "text": "Floods reached 300 homes in Marlbeck when a dam burst yesterday."},
    {"date": "2024-05-10", "text": "Prosecutors in Marlbeck yesterday charged two engineers with negligence."},
    {"date": "2024-07-01", "text": "A court in Marlbeck jailed a safety inspector for fraud on June 20."},
    {"date": "2024-06-03", "text": "Port Averil opened a ferry terminal on Monday after years of delay."},
]


def get_dates(timeline):
    return [entry.date for entry in timeline.entries]


def test_entries_are_dated_by_reference_and_each_event_appears_once():
    timeline = nutgraf.timeline(ARTICLES, query="What happened in Marlbeck?")
    assert (timeline.status, timeline.articles) == ("ok", 4)
    assert get_dates(timeline) == ["2024-05-03", "2024-05-09", "2024-06-20"]
    assert [entry.articles for entry in timeline.entries] == [2, 1, 1]


def test_relative_day_is_deleted_unless_verbatim():
    entry = nutgraf.timeline(ARTICLES[2:3]).entries[0]
    assert entry.text == "Prosecutors in Marlbeck charged two engineers with negligence."
    assert nutgraf.timeline(ARTICLES[2:3], verbatim=True).entries[0].text == ARTICLES[2]["text"]


def test_sentence_cites_its_source_span_and_publication_date():
    (sentence,) = nutgraf.timeline(ARTICLES, since="2024-06-20").entries[0].sentences
    assert (sentence.doc_id, sentence.date) == ("3", "2024-07-01")
    assert ARTICLES[3]["text"][sentence.start : sentence.end] == sentence.text


def test_bounds_are_inclusive_and_apply_to_entries_not_articles():
    timeline = nutgraf.timeline(ARTICLES, since=date(2024, 5, 3), until=datetime(2024, 5, 9, 12))
    assert get_dates(timeline) == ["2024-05-03", "2024-05-09"]


def test_most_reported_date_is_selected_first():
    assert get_dates(nutgraf.timeline(ARTICLES, dates=1)) == ["2024-05-03"]


def test_event_reported_again_on_the_next_day_is_not_repeated():
    articles = [
        {"date": "2024-05-03", "text": "Mayor Ana Reis resigned on Friday over a flood defence scandal."},
        {"date": "2024-05-04", "text": "Mayor Ana Reis has resigned over a scandal about flood defence contracts."},
        ARTICLES[4],
    ]
    assert get_dates(nutgraf.timeline(articles)) == ["2024-05-03", "2024-06-03"]


def test_similar_events_on_different_days_are_all_listed():
    events = [
        ("01", "killed 12 people in Aldra"),
        ("02", "killed nine soldiers in Brevik"),
        ("03", "hit Corvo harbour"),
    ]
    articles = [{"date": f"2024-05-{day}", "text": f"Air strikes {event} on May {int(day)}."} for day, event in events]
    assert get_dates(nutgraf.timeline(articles)) == ["2024-05-01", "2024-05-02", "2024-05-03"]


def test_several_sentences_of_a_date_are_distinct_and_stand_alone():
    text = "Soldiers evacuated a hospital in Marlbeck on Friday. He praised them on Friday for their courage."
    entry = nutgraf.timeline([*ARTICLES, {"date": "2024-05-03", "text": text}], sentences=4).entries[0]
    assert sorted("hospital" in line for line in entry.text.splitlines()) == [False, True]


def test_caption_with_a_date_is_not_an_entry():
    caption = {"date": "2024-08-02", "text": "Mayor Ana Reis poses with volunteers at a garden on July 9 in Marlbeck."}
    assert get_dates(nutgraf.timeline([caption, ARTICLES[2]])) == ["2024-05-09"]


@pytest.mark.parametrize(
    "text",
    [
        "Critics of Marlbeck's council are building a new campaign against the dam's owners.",
        "In the years since a dam burst in Marlbeck, a quiet protest movement has emerged.",
        "Marlbeck remains a hard case for insurers, some analysts say.",
        "Marlbeck hired a small firm that had two employees when a dam burst on July 9.",
        "Marlbeck sheltered many refugees, including July 9, 2021 survivors.",
        "Marlbeck's mayor had been invited on July 9 to a hearing in Port Averil.",
        "Marlbeck opened a flood museum on February 9 with a large parade.",  # of this year or an earlier one
        "Ana Reis is a senator. The senator played golf with two donors in Marlbeck on July 9.",
        "Tomas Lund is a judge. Lund ruled against two engineers from Marlbeck on July 9.",
        "Dam checks for Marlbeck The regional water authority inspected two dams on July 9.",
        "Any fine handed out on July 9 in Marlbeck is likely to fund new flood defences.",
        "Marlbeck wants to know why four workers died there on July 9.",
        "Critics now appear focused on derailing a new dam in Marlbeck.",
        "A monthly jobs report may be delayed by floods in Marlbeck.",
        "Last week, a minister tried to explain what happened in Marlbeck on July 9, 2021.",
        "One year ago on Wednesday, soldiers evacuated a hospital in Marlbeck.",
        "Senators voted on Sunday to send flood aid to Marlbeck.",  # five days before its publication date
        "VIDEO REPORT -- Soldiers evacuated a hospital in Marlbeck on July 9.",
        "Marlbeck's mayor promised on July 9 to spend some of that money on flood defences.",
        *(
            f"A long dispute continues. {sentence}"
            for sentence in (
                "A lawyer from Marlbeck said on July 9 that Ana Reis kept such memos for years.",
                "More than 900 emails from her time in office were made public on July 9 in Marlbeck.",
                "Prosecutors in Marlbeck on July 9 charged the six with fraud and criminal negligence.",
                "Ana Reis made the comment Wednesday during a briefing with journalists in Marlbeck.",
                "A senior official in Marlbeck told reporters as much on July 9 after a long meeting.",
                "Mayor Ana Reis spoke on July 9, a day of remembrance for flood victims in Marlbeck.",
                "Marlbeck district attorney Ana Reis also thanked several witnesses in a statement on July 9.",
                '"A new dam will never be safe enough for Marlbeck," engineer Ana Reis wrote on July 9.',
                "Today, she solves a similar problem in Marlbeck by teaching two children at home.",
            )
        ),
    ],
)
def test_misdated_or_dependent_sentence_is_not_an_entry(text):
    timeline = nutgraf.timeline([{"date": "2024-08-02", "text": text}, ARTICLES[2]], query="Marlbeck")
    assert get_dates(timeline) == ["2024-05-09"]


@pytest.mark.parametrize(
    "text",
    [
        "On July 29, a court in Marlbeck jailed a safety inspector.",
        "Ana Reis, who has led Marlbeck for a decade, resigned on July 29 over a scandal.",
        "A contractor who built Marlbeck's dam was arrested on July 29 for fraud.",
        "Marlbeck has lost a third of its residents, a census office said on July 29.",
        "Two farmers died in Marlbeck when a second levee collapsed on July 29.",
        "Ana Reis appeared in court on July 29.",
        "Marlbeck's council agreed on July 29 to rebuild two schools.",
        "Ana Reis was sworn in on July 29 as mayor of Marlbeck.",
    ],
)
def test_date_of_a_main_clause_or_attribution_is_an_entry(text):
    timeline = nutgraf.timeline([{"date": "2024-08-02", "text": text}, ARTICLES[2]])
    assert get_dates(timeline) == ["2024-05-09", "2024-07-29"]


def build_archive(*articles):
    """Return `articles` and ten reports of one event, beside which any other day is minor."""
    reports = (ARTICLES[2] | {"text": f"{ARTICLES[2]['text']} Report {'abc' * i}."} for i in range(10))
    return [*articles, *reports]


def test_undated_lead_of_a_minor_day_needs_a_second_report_in_an_archive():
    lead = {"date": "2024-08-02", "text": "Marlbeck has sued a dam contractor over faulty concrete."}
    second_report = {"date": "2024-08-02", "text": "Faulty concrete is why Marlbeck is suing a dam contractor."}
    assert "2024-08-02" in get_dates(nutgraf.timeline([lead, ARTICLES[2]]))
    assert "2024-08-02" in get_dates(nutgraf.timeline(build_archive(lead, second_report)))
    assert "2024-08-02" not in get_dates(nutgraf.timeline(build_archive(lead)))


def test_undated_lead_about_an_earlier_day_is_not_an_entry():
    articles = [
        {"date": "2024-05-06", "text": "She sued a dam contractor over faulty concrete on Monday."},
        {"date": "2024-05-08", "text": "Mayor Ana Reis has sued a dam contractor over faulty concrete."},
        ARTICLES[4],
    ]
    assert get_dates(nutgraf.timeline(articles)) == ["2024-06-03"]
    assert get_dates(nutgraf.timeline(articles[1:])) == ["2024-05-08", "2024-06-03"]


@pytest.mark.parametrize(("article", "is_listed"), [("a", True), ("the", False)])
def test_later_sentence_of_a_minor_day_has_no_unintroduced_noun(article, is_listed):
    text = f"What is new? A zoo in Marlbeck offered on July 29 to find a home for {article} troublesome animal."
    assert (
        "2024-07-29" in get_dates(nutgraf.timeline(build_archive({"date": "2024-08-02", "text": text})))
    ) == is_listed


def test_articles_without_an_event_give_no_entry():
    text = "Imagine a woman who refuses to leave a flooded house. She bails water every morning."
    assert nutgraf.timeline([{"date": "2024-05-03", "text": text}]).status == "empty"


def test_dateline_inside_an_article_is_deleted():
    sentence = "Soldiers evacuated 40 patients from a flooded hospital in Marlbeck on July 9."
    article = {"date": "2024-08-02", "text": f"LONDON -- What is new?\n\nPARIS (Reuters) -- {sentence}"}
    assert [entry.text for entry in nutgraf.timeline([article]).entries] == [sentence]


def test_paraphrases_of_one_day_are_listed_once():
    texts = [
        "Governor Ana Reis announced on Friday a plan to withdraw a water tax that sparked months of demonstrations.",
        "Ana Reis on Friday scrapped an unpopular water tax, hoping to end violent protests by farmers and students.",
        "Soldiers evacuated a hospital in Marlbeck on Friday.",
    ]
    articles = build_archive(*({"date": "2024-05-03", "text": text} for text in texts))
    entry = nutgraf.timeline(articles, sentences=3).entries[0]
    assert sorted("water tax" in line for line in entry.text.splitlines()) == [False, True]


def test_unrelated_item_of_a_news_digest_is_not_an_entry():
    towns = ["Aldra", "Brevik", "Corvo", "Dunmar", "Elvas", "Farrow"]
    texts = [f"An avalanche buried chalets near {town} on Friday, and rescuers dug through snow." for town in towns]
    digest = f"{texts[0]} Lawmakers in Port Averil approved a large increase in ferry fares on Thursday."
    assert get_dates(nutgraf.timeline([{"date": "2024-05-03", "text": t} for t in [*texts, digest]])) == ["2024-05-03"]


def test_event_that_later_articles_recall_precedes_the_reactions_to_it():
    articles = [
        {"date": "2024-05-03", "text": "Senator Ana Reis cancelled a campaign rally in Marlbeck on Friday."},
        {"date": "2024-06-20", "text": "A dam near Marlbeck burst on May 3 and flooded 300 homes."},
    ]
    assert nutgraf.timeline(articles, dates=1).entries[0].text == articles[1]["text"]


def test_demonym_names_the_subject_of_a_query():
    articles = [
        {"date": "2024-05-03", "text": "Aldria declared a state of emergency on Friday after weeks of protests."},
        {"date": "2024-06-03", "text": "Shelling by Aldrian forces killed 12 people on Monday."},
    ]
    assert get_dates(nutgraf.timeline(articles, query="Aldria")) == ["2024-05-03", "2024-06-03"]


def test_name_in_query_matches_with_its_common_word_in_lower_case():
    articles = [
        {"date": "2024-05-03", "text": "Regulators approved the Marlbeck Pipeline on Friday after a long review."},
        {"date": "2024-06-03", "text": "A judge halted work on the Marlbeck pipeline on Monday."},
    ]
    assert get_dates(nutgraf.timeline(articles, query="Marlbeck pipeline")) == ["2024-05-03", "2024-06-03"]


def test_common_word_of_a_name_in_query_excludes_other_uses():
    articles = [
        {"date": "2024-05-03", "text": "Marlbeck Water raised its prices on Friday by a fifth."},
        *({"date": "2024-06-03", "text": f"Marlbeck won a water polo match on Monday by {n} goals."} for n in "2345"),
    ]
    assert get_dates(nutgraf.timeline(articles, query="Marlbeck Water")) == ["2024-05-03"]


def test_disclaimed_sentence_is_never_selected():
    text = "The following claim is false:\n\nMayor Ana Reis blew up a dam on Friday.\n\nNo evidence supports it."
    assert "blew up" not in str(nutgraf.timeline([{"date": "2024-05-03", "text": text}], sentences=3))


@pytest.mark.parametrize("suffix", ["", "-fr", "-zh"])
def test_timeline_is_independent_of_article_order(suffix):
    records = examples.read_records(suffix)
    timeline = nutgraf.timeline(records, sentences=2)
    assert len(timeline.entries) >= 5
    assert nutgraf.timeline(random.Random(0).sample(records, len(records)), sentences=2) == timeline


@pytest.mark.parametrize(
    ("articles", "keywords", "expected_message"),
    [
        ([], {}, "there are no articles"),
        (ARTICLES, {"query": "Zanzibar"}, "no article matches the query"),
        (["A dam burst on Friday."], {}, "no article has a `date`"),
        (ARTICLES, {"since": "2030-01-01"}, "between `since` and `until`"),
        ([{"date": "2024-05-03", "text": "..."}], {}, "no sentence reports an event"),
    ],
)
def test_empty_timeline_states_the_reason(articles, keywords, expected_message):
    timeline = nutgraf.timeline(articles, **keywords)
    assert (timeline.status, timeline.entries) == ("empty", ())
    assert expected_message in timeline.message


@pytest.mark.parametrize(
    ("keywords", "expected_message"),
    [
        ({"dates": 0}, "dates must be between 1 and 1000"),
        ({"since": "May"}, "`since` must be a date"),
        ({"since": "2024-05-02", "until": "2024-05-01"}, "is after `until`"),
        ({"query": "What happened?"}, "has only common words"),
        ({"sentence": 2}, "sentences"),
    ],
)
def test_invalid_setting_is_refused(keywords, expected_message):
    with pytest.raises(nutgraf.InputError, match=expected_message):
        nutgraf.timeline(ARTICLES, **keywords)


def test_full_name_in_query_excludes_namesakes():
    articles = [
        {"date": "2024-05-03", "text": "Mayor Ana Reis resigned on Friday over a flood defence scandal."},
        {"date": "2024-06-03", "text": "Ana Lund beat Tomas Reis in a chess final on Monday."},
    ]
    assert get_dates(nutgraf.timeline(articles, query="Ana Reis")) == ["2024-05-03"]


@pytest.mark.parametrize(
    ("query", "text", "expected_score"),
    [
        ("flooding", "Floods and a flood.", 2),
        ("war", "Wars, warnings and a postwar war.", 2),
        ("dam inquiry", "A dam, a dam and two inquiries.", 1),
        ("dam inquiry", "A dam.", 0),
        ("dam inquiry judge verdict appeal", "The judge led the dam inquiry.", 1),
        ("台风", "强台风登陆。", 1),
    ],
)
def test_match_score_counts_the_rarest_required_word(query, text, expected_score):
    assert retrieval.compute_match_score(Article("a", text), retrieval.compile_query(query, None)) == expected_score


def test_retrieval_limit_keeps_the_best_matches_and_says_so(monkeypatch):
    monkeypatch.setattr(retrieval, "MAX_RETRIEVED_ARTICLES", 1)
    timeline = nutgraf.timeline([*ARTICLES[:3], ARTICLES[3] | {"title": "Marlbeck verdict"}], query="Marlbeck")
    assert get_dates(timeline) == ["2024-06-20"]
    assert "best match" in timeline.message


def test_date_ranker_round_trips_and_refuses_a_newer_format(tmp_path):
    date_ranker.DateRanker(np.array([2.0, -1.0]), -1.0).save(tmp_path / "ranker.npz")
    ranker = date_ranker.load_date_ranker(tmp_path / "ranker.npz")
    assert ranker.predict_probabilities(np.array([[1.0, 1.0], [1.0, 0.0]])).tolist() == [0.5, 0.731059]
    np.savez(tmp_path / "newer.npz", format_version=date_ranker.FORMAT_VERSION + 1)
    with pytest.raises(nutgraf.InputError, match="newer nutgraf"):
        date_ranker.load_date_ranker(tmp_path / "newer.npz")
