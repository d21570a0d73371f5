"""The articles are invented and model-written."""

from itertools import permutations

import numpy as np
import pytest

import nutgraf
from nutgraf.methods.composition import search, steps

FIRST_REPORT = (
    "A fire at a furniture factory in Marlbeck killed 12 workers on Monday, police said. "
    "Firefighters needed six hours to bring the fire under control. "
    "The factory employs about 400 people and had passed a safety inspection in March."
)
SECOND_REPORT = (
    "A fire at a furniture factory in Marlbeck killed 31 workers, officials said Tuesday, as rescuers ended a search. "
    "Investigators believe that locked exits trapped many workers on the factory's second floor. "
    "He declined to elaborate on that."
)
REPORTS = [{"text": FIRST_REPORT, "date": "2025-03-10"}, {"text": SECOND_REPORT, "date": "2025-03-11"}]


def test_summary_opens_on_the_latest_count_and_omits_the_replaced_one():
    summary = nutgraf.summarize(REPORTS)
    assert "killed 31" in summary.sentences[0].text
    assert "12 workers" not in summary.text


def test_summary_stops_short_of_the_budget_rather_than_add_a_dangling_sentence():
    assert "declined" not in nutgraf.summarize(REPORTS).text


def test_summary_omits_yesterday_of_an_earlier_article():
    earlier = FIRST_REPORT.replace("under control", "under control yesterday")
    assert "yesterday" not in nutgraf.summarize([REPORTS[0] | {"text": earlier}, REPORTS[1]]).text


def score_summary(tables, objective, opener_logits, step_network, summary):
    """Return the score of the ordered candidates `summary`, from its definition."""
    concepts = {c for row in summary for c in tables.concepts[slice(*tables.concept_offsets[row : row + 2])]}
    score = objective.concept_weights[list(concepts)].sum()
    for size, row in enumerate(summary):
        role, logits = min(size, 1), opener_logits[row]
        if size:
            features = steps.compute_step_features(tables, np.array(summary[:size]))[row]
            units = np.maximum(np.r_[features, tables.inputs[row], 1] @ step_network.hidden, 0)
            logits = np.r_[units, 1] @ step_network.output
            score -= objective.conflict_cost * features[steps.CONFLICTING_FIGURE]
        terms = np.r_[-np.logaddexp(0, logits[: search.CHOSEN]), logits[search.CHOSEN]]
        score += objective.bonuses[role, row] + terms @ objective.output_weights[role]
    return score - objective.shortfall_cost * max(objective.min_words - tables.lengths[list(summary)].sum(), 0)


@pytest.mark.parametrize("word_budget", [20, 35, 60])
def test_beam_search_matches_exhaustive_search(word_budget, monkeypatch):
    calls, search_summary = [], search.search_summary
    monkeypatch.setattr(
        search, "search_summary", lambda *arguments: calls.append(arguments) or search_summary(*arguments)
    )
    nutgraf.summarize(REPORTS, words=word_budget)
    [(tables, *model, _, _)] = calls
    rows = range(len(tables.lengths))
    summaries = [
        s for size in range(1, 6) for s in permutations(rows, size) if tables.lengths[list(s)].sum() <= word_budget
    ]
    expected = max(summaries, key=lambda summary: score_summary(tables, *model, summary))
    selected, score = search_summary(*calls[0])
    assert tuple(selected) == expected
    assert score == pytest.approx(score_summary(tables, *model, expected), abs=1e-5)


def test_weekday_stays_only_in_a_sentence_of_the_last_day():
    earlier = "The mayor of Marlbeck said Monday that the town would pay for the funerals of the workers."
    articles = [{"text": earlier, "date": "2025-03-10"}, REPORTS[1]]
    assert "officials said Tuesday" in nutgraf.summarize(articles).text
    assert "The mayor of Marlbeck said that" in nutgraf.summarize(articles, query="funerals").text


def test_step_features_of_a_summary_that_changes_article(monkeypatch):
    calls, search_summary = [], search.search_summary
    monkeypatch.setattr(
        search, "search_summary", lambda *arguments: calls.append(arguments) or search_summary(*arguments)
    )
    nutgraf.summarize(REPORTS)
    features = steps.compute_step_features(calls[0][0], np.array([3]))  # after the second report's lead
    columns = [steps.CONTINUES, steps.NEW_ARTICLE, steps.CONFLICTING_FIGURE, steps.DAY_GAP, steps.SKIPS_SENTENCES]
    assert features[[0, 4, 5]][:, columns].tolist() == [[0, 1, 1, 0.25, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0, 0.5]]
