from dataclasses import asdict

import numpy as np
import pytest

import nutgraf
from analysed import make_cluster
from nutgraf import pipeline
from nutgraf.methods import learned
from nutgraf.methods.learned import concept_aggregates, concept_features, model, sentence_features
from nutgraf.schema.records import Article
from nutgraf.text.corpus_statistics import CorpusStatistics

REPORTS = [
    "MARLBECK (Wire) - A dam burst above Marlbeck on Monday and flooded three villages, police said. "
    "He said the dam had been inspected before it burst above Marlbeck. "
    "Repairs to the dam will cost 40 million dollars.",
    "Three villages were flooded when a dam burst above Marlbeck on Monday. "
    "Rescuers in boats took about 900 residents to a school in Eskmere.",
    "Floodwater from a burst dam swept through three villages near Marlbeck. "
    "About 900 residents were rescued by boat and spent the night in Eskmere. "
    "Mayor Ana Reis visited Eskmere at dawn to meet volunteers. "
    "Bakers gave away bread all morning to anyone who asked. Reis said about 900 residents had lost their homes.",
]


def test_summary_leads_with_main_event_without_redundancy_or_unresolved_references():
    lines = nutgraf.summarize(REPORTS, words=60).text.split("\n")
    assert "burst" in lines[0]
    assert sum("hree villages" in line for line in lines) == 1
    assert not any(line.startswith("He ") for line in lines)
    mentions = [line for line in lines if "Reis" in line]
    assert not mentions or "Ana Reis" in mentions[0]


def test_summary_is_trimmed_unless_verbatim():
    text = "A dam burst 8 miles (13 km) above Marlbeck and flooded three villages, police said."
    expected = "A dam burst 8 miles above Marlbeck and flooded three villages, police said."
    assert nutgraf.summarize([text]).text == expected
    assert nutgraf.summarize([text], verbatim=True).text == text
    assert nutgraf.summarize([text]).sentences[0][1:3] == (0, len(text))


def test_summary_answers_specific_query_and_reports_unmatched_query():
    assert "40 million" not in nutgraf.summarize(REPORTS, words=25).text
    answered = nutgraf.summarize(REPORTS, words=25, query="What will the repairs cost?")
    assert "40 million" in answered.text and answered.message is None
    unmatched = nutgraf.summarize(REPORTS, words=25, query="banana prices")
    assert unmatched.text == nutgraf.summarize(REPORTS, words=25).text
    assert "matches the query" in unmatched.message


@pytest.mark.parametrize("word_budget", range(10, 30, 3))
def test_summary_answers_specific_query_at_any_short_budget(word_budget):
    articles = [
        "A dam burst above Marlbeck on Monday and flooded three villages, police said.",
        "Three villages flooded when a dam burst near Marlbeck. Repairs to the dam will cost $40 million.",
    ]
    assert "40 million" in nutgraf.summarize(articles, words=word_budget, query="What will the repairs cost?").text


def test_summary_is_unchanged_when_boilerplate_is_appended():
    boilerplate = "\n\nSign up for our daily newsletter about the Marlbeck dam.\n\nCopyright 2024 The Calder Herald."
    with_boilerplate = [{"doc_id": i, "text": text + boilerplate} for i, text in enumerate(REPORTS)]
    plain = [{"doc_id": i, "text": text} for i, text in enumerate(REPORTS)]
    assert nutgraf.summarize(with_boilerplate).sentences == nutgraf.summarize(plain).sentences


def test_summary_excludes_boilerplate_listed_in_corpus_statistics(tmp_path):
    slogan = "Calder Herald readers always get flood news from Marlbeck villages first."
    articles = [f"{slogan} {text}" for text in REPORTS[1:]]
    assert slogan in nutgraf.summarize(articles).text
    empty_array = np.zeros(0, np.uint64)
    with (tmp_path / "background.npz").open("wb") as file:
        CorpusStatistics(100, empty_array, empty_array, make_cluster(slogan).sentence_hashes).save(file)
    assert slogan not in nutgraf.summarize(articles, stats=tmp_path).text


def test_article_weights_sum_to_one_across_near_duplicates():
    wire = (
        "The water board announced a new logo for its fleet of vans in Marlbeck. "
        "Designers spent two years choosing a shade of blue for the new logo."
    )
    copies = [f"{wire} Edition {number} went to press." for number in range(8)]
    cluster = make_cluster(*REPORTS, *copies)
    assert sorted(sentence_features.compute_article_weights(cluster, ~cluster.boilerplate)) == [1 / 8] * 8 + [1] * 3
    assert "burst" in nutgraf.summarize([*REPORTS, *copies], words=30).sentences[0].text


def test_summary_succeeds_with_year_zero_date():
    articles = [Article(str(i), text, date=("0000-01-01", None, "2024-05-01")[i]) for i, text in enumerate(REPORTS)]
    assert pipeline.summarize_cluster(articles, pipeline.load_settings())[0].status == "ok"


def test_objective_is_equal_for_native_and_pulp_solvers():
    native, reference = (
        nutgraf.summarize(REPORTS, "learned-coverage", words=40, solver=solver) for solver in ("native", "pulp")
    )
    assert (native.objective, native.optimal) == (reference.objective, True)


def test_bigram_aggregates_match_expected_values():
    cluster = make_cluster(
        "Heavy rain fell on Marlbeck today. Red boats came to town.", "Red boats saved nine tired people."
    )
    concepts = learned.prepare_cluster(cluster, 100, None, True).concepts
    stems = [cluster.get_stems()[term] for term in concepts.terms]
    row = concepts.bigram_features[
        [(stems[a], stems[b]) for a, b in zip(concepts.first_word_ids, concepts.second_word_ids, strict=True)].index(
            ("red", "boat")
        )
    ]
    columns = [concept_aggregates.ARTICLE_FRACTION, concept_aggregates.IN_FIRST, concept_aggregates.POSITION_WEIGHTED]
    assert row[columns] ** 2 == pytest.approx([1, 1 / 2, (2**-0.5 + 1) / 2])


def test_packaged_model_sums_are_exact_integers_in_float32():
    packaged = model.load_model(None)
    assert np.array_equal(packaged.hidden, np.rint(packaged.hidden))
    cluster = make_cluster(*REPORTS)
    inputs = learned.prepare_cluster(cluster, 100, None, False).concepts.build_inputs_with_priors(cluster)
    assert np.array_equal(inputs @ packaged.hidden, inputs.astype(np.int64) @ packaged.hidden.astype(np.int64))
    assert 4 * concept_features.FIXED_POINT_SCALE * np.abs(packaged.hidden).sum(axis=0).max() < 2**24


@pytest.mark.parametrize(("version", "message"), [(3, "newer nutgraf"), (1, "not a valid model")])
def test_load_model_rejects_newer_or_incomplete_file(version, message, tmp_path):
    np.savez(tmp_path / "model.npz", format_version=version)
    with pytest.raises(nutgraf.InputError, match=message):
        nutgraf.summarize(REPORTS, model=tmp_path)


def test_bigram_centrality_depends_on_word_order_and_ignores_duplicates():
    repeated, shuffled, unique = "Velora built the old dam.", "The dam old built Velora.", "Bakers gave bread away."
    first, second = (
        f"Rain fell all night. {repeated} {shuffled} {unique}",
        f"Nine farms were flooded by dawn. {repeated}",
    )

    def compute_bigram_centrality(*texts):
        cluster = pipeline.analyse_cluster([Article(str(i), text, None, None) for i, text in enumerate(texts)], "en")
        centrality = sentence_features.compute_sentence_features(cluster, ~cluster.boilerplate, None).bigram_centrality
        return {cluster.get_text(sentence): centrality[sentence] for sentence in range(len(cluster))}

    once, copied = (
        compute_bigram_centrality(first, second),
        compute_bigram_centrality(first, f"{first} ", f"{first}  ", second),
    )
    assert once[repeated] == 1 and once[shuffled] < 0.25 and once[unique] < 0.25
    assert copied == pytest.approx(once)


def test_build_problem_penalizes_sentence_with_unresolved_definite_noun():
    cluster = make_cluster("A dam burst above Marlbeck. Boats reached the island. Boats reached an island.")
    prepared = learned.prepare_cluster(cluster, 100, None, verbatim=True)
    probabilities = np.full(len(prepared.concepts.build_inputs()), 0.3)
    unpenalized, penalized = (
        learned.build_problem(prepared, probabilities, 100, learned.CoverageParameters(context_cost=cost))[0].bonuses
        for cost in (0, 4)
    )
    assert (penalized < unpenalized).tolist() == [False, True, False]


def test_coverage_excludes_context_dependent_sentence_only_if_readable():
    assert "He said" in nutgraf.summarize(REPORTS[:1], "learned-coverage").text
    assert "He said" not in nutgraf.summarize(REPORTS[:1], "learned-coverage", readable=True).text


def test_priors_rank_ngrams_by_archive_frequency_and_are_zero_outside_english():
    def get_frequency_priors(language):
        cluster = make_cluster("Of the tornado zxqv.", language=language)
        inputs = learned.prepare_cluster(cluster, 100, None, True).concepts.build_inputs_with_priors(cluster)
        return inputs[:, concept_features.PRIOR_OFFSET]

    _, the, tornado, unknown_word, of_the, _, unknown_bigram = get_frequency_priors("en")
    assert the >= of_the > tornado > unknown_word == unknown_bigram == 0
    assert not get_frequency_priors("fr").any()


def test_update_features_count_previous_articles_and_leads():
    previous = [
        Article("a", "Red boats sank."),
        Article("b", "Rain fell. Wind blew. Snow came. Red boats left. Red boats returned."),
    ]
    cluster = pipeline.analyse_cluster([Article("c", "Divers raised red boats.")], "en", None, previous)
    features = learned.prepare_cluster(cluster, 100, None, True).concepts.update_features
    assert features[0, :4].tolist() == [1, 0, 0, 0]  # "divers"
    assert features[-1, :4] == pytest.approx([0, 1, (1 / 2) ** 0.5, (3 / 2) ** 0.25])  # "red boats"


@pytest.mark.parametrize("previous", [[], [Article("old", REPORTS[0])]])
def test_factorized_prediction_equals_the_dense_one(previous):
    cluster = pipeline.analyse_cluster([Article("a", REPORTS[1]), Article("b", REPORTS[2])], "en", None, previous)
    concepts, packaged = learned.prepare_cluster(cluster, 100, None, True).concepts, model.load_model(None)
    assert np.array_equal(packaged.predict_concepts(concepts), packaged.predict_probabilities(concepts.build_inputs()))


def test_load_model_gives_version_1_no_weights_for_later_columns(tmp_path):
    packaged = model.load_model(None)
    np.savez(tmp_path / "model.npz", format_version=1, **asdict(packaged) | {"hidden": packaged.hidden[:117]})
    cluster = pipeline.analyse_cluster([Article("new", REPORTS[2])], "en", None, [Article("old", REPORTS[0])])
    inputs = learned.prepare_cluster(cluster, 100, None, True).concepts.build_inputs_with_priors(cluster)
    actual = model.load_model(str(tmp_path)).predict_probabilities(inputs)
    assert np.array_equal(actual, packaged.predict_probabilities(inputs[:, :117]))
    assert not np.array_equal(actual, packaged.predict_probabilities(inputs))
