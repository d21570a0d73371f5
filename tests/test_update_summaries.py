"""Update summaries. The articles are invented and model-written."""

import pytest

import nutgraf
from nutgraf import pipeline
from nutgraf.methods import METHODS
from nutgraf.methods.composition.update_features import is_about_later_day
from nutgraf.schema.records import Article
from nutgraf.text.novelty import MIN_NOVELTY, compute_novelty

BURST = "A dam burst above Marlbeck and flooded three villages in the Esk valley, police said."
DEATH_COUNT = "At least 12 people were killed when floodwater swept through the villages below the Marlbeck dam."
RESCUE = "Rescuers in boats took about 900 residents to a school in Eskmere."
INQUIRY = "The regional governor will order a public inquiry into the maintenance of the Marlbeck dam."
ARREST = "Prosecutors arrested the chief engineer of the Marlbeck dam on suspicion of forging inspection records."
PREVIOUS = [f"{BURST} {DEATH_COUNT} {RESCUE}", f"{INQUIRY} Farmers counted their drowned cattle on the hillsides."]
REWORDED = (
    "Three villages in the Esk valley were flooded when a dam burst above Marlbeck, according to police. "
    "About 900 residents were moved to an Eskmere school by rescuers in boats."
)


def get_novelty(text, previous=PREVIOUS, language="en"):
    previous_articles = [Article(str(index), article) for index, article in enumerate(previous)]
    return compute_novelty(pipeline.analyse_cluster([Article("new", text)], language, None, previous_articles))


@pytest.mark.parametrize("method", METHODS)
def test_update_has_only_the_new_development(method):
    keywords = {"readable": True} if method == "learned-coverage" else {}
    summary = nutgraf.summarize([f"{BURST} {ARREST} {RESCUE}", REWORDED], method, previous=PREVIOUS, **keywords)
    assert (summary.status, summary.text) == ("ok", ARREST)


@pytest.mark.parametrize("method", ["learned", "learned-coverage", "lead"])
@pytest.mark.parametrize("articles", [PREVIOUS, [REWORDED], [f"{RESCUE} {BURST}\n\nPhoto: Example Images"]])
def test_update_is_empty_if_articles_only_repeat(method, articles):
    summary = nutgraf.summarize(articles, method, previous=PREVIOUS)
    assert (summary.status, summary.text, summary.message) == (
        "empty",
        "",
        "the articles only repeat the previous ones",
    )


@pytest.mark.parametrize(
    "changed",
    [
        DEATH_COUNT.replace("12", "31"),
        DEATH_COUNT.replace("12", "900"),
        BURST.replace("three", "five"),
        INQUIRY.replace("will", "will not"),
    ],
)
def test_update_has_a_changed_figure_or_negation(changed):
    assert nutgraf.summarize([f"{RESCUE} {changed}"], previous=PREVIOUS).text == changed


def test_empty_previous_gives_the_whole_summary():
    assert nutgraf.summarize(PREVIOUS, previous=[]) == nutgraf.summarize(PREVIOUS)


def test_update_reports_a_budget_that_fits_only_repeats():
    summary = nutgraf.summarize([f"{RESCUE} {ARREST}"], words=12, previous=PREVIOUS)
    assert (summary.status, summary.message) == ("empty", "no new sentence fits in 12 words")


def test_invalid_previous_article_is_an_input_error():
    with pytest.raises(nutgraf.InputError, match="previous"):
        nutgraf.summarize([ARREST], previous=[3])


def test_novelty_is_the_mean_of_three_unmatched_fractions():
    previous = ["Apples pears plums rotted. Figs dates rotted. Lemons ripened."]
    # Of 7 terms, 4 are not in the best match, 2 are in neither of the best two, and 1 is unseen.
    assert get_novelty("Apples pears plums figs dates lemons quinces.", previous).scores == pytest.approx([7 / 21])


def test_unseen_term_that_recurs_outweighs_known_background():
    cancellation = INQUIRY.replace("order", "cancel")
    repeated = f"{cancellation} Cancelling angers families. Mayors oppose cancelling. He cancelled it."
    assert get_novelty(cancellation).scores[0] < MIN_NOVELTY < get_novelty(repeated).scores[0]


def test_novelty_of_chinese_text():
    previous = ["大坝周一决堤，洪水淹没了三个村庄，造成12人死亡。"]
    text = f"{previous[0]}{previous[0].replace('12', '31')}检察官逮捕了总工程师。"
    assert (get_novelty(text, previous, "zh").scores >= MIN_NOVELTY).tolist() == [False, True, True]


def test_coverage_update_has_no_literal_repeat():
    assert nutgraf.summarize([f"{BURST} {ARREST} {RESCUE}"], "learned-coverage", previous=PREVIOUS).text == ARREST


RETOLD = "An ageing dam above Marlbeck collapsed on {}, flooding villages along the Esk valley with muddy torrents."


@pytest.mark.parametrize(
    ("weekday", "date", "is_later"),
    [
        ("Monday", "2024-05-07", False),
        ("Monday", "2024-05-08", False),
        ("Tuesday", "2024-05-06", False),
        ("Tuesday", "2024-05-07", True),
        ("Tuesday", "2024-05-08", True),
        ("schedule", "2024-05-07", False),
        ("schedule", "2024-05-13", True),
        ("Tuesday", None, False),
    ],
)
def test_sentence_is_about_a_later_day_than_the_previous_articles(weekday, date, is_later):
    article, monday_article = (
        Article("new", RETOLD.format(weekday), date=date),
        Article("old", BURST, date="2024-05-06"),
    )
    assert is_about_later_day(pipeline.analyse_cluster([article], "en", None, [monday_article]), 0) == is_later


def test_update_does_not_open_on_a_reworded_lead():
    summary = nutgraf.summarize([f"{RETOLD.format('Monday')} {ARREST}"], previous=[BURST])
    assert summary.sentences[0].text == ARREST


def test_update_is_empty_if_a_retelling_has_only_new_wording():
    assert get_novelty(RETOLD.format("Monday"), [BURST]).scores[0] > MIN_NOVELTY
    assert nutgraf.summarize([RETOLD.format("Monday")], previous=[BURST]).status == "empty"


def test_update_keeps_a_sentence_added_to_a_long_copy():
    earlier = " ".join(f"Rescuers searched {n} flooded houses below the Marlbeck dam." for n in range(20, 32))
    addition = "Rescuers abandoned the flooded houses below the Marlbeck dam overnight, exhausted."
    assert nutgraf.summarize([f"{earlier} {addition}"], previous=[earlier]).text == addition


@pytest.mark.parametrize(("previous", "is_news"), [([BURST], True), ([BURST, DEATH_COUNT], False)])
def test_first_report_of_a_death_is_news(previous, is_news):
    text = BURST.replace("said", "said, leaving villagers dead")
    assert get_novelty(text, previous).has_changed_fact.tolist() == [is_news]


@pytest.mark.parametrize(("date", "status"), [("2024-05-06", "empty"), ("2024-05-07", "ok"), (None, "ok")])
def test_late_article_does_not_revise_a_later_figure(date, status):
    article = {"text": DEATH_COUNT.replace("12", "5"), "date": date}
    assert nutgraf.summarize([article], previous=[{"text": DEATH_COUNT, "date": "2024-05-07"}]).status == status


@pytest.mark.parametrize("text", [ARREST, INQUIRY, RESCUE])
def test_brief_in_unfamiliar_words_is_an_update(text):
    assert nutgraf.summarize([text], previous=[BURST]).text == text


def test_reworded_brief_about_a_later_day_is_an_update():
    article, previous = {"text": RETOLD.format("Tuesday"), "date": "2024-05-07"}, {"text": BURST, "date": "2024-05-06"}
    assert nutgraf.summarize([article], previous=[previous]).status == "ok"
