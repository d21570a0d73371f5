import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import example_articles as examples
from nutgraf import pipeline
from nutgraf.cli import main
from nutgraf.methods import METHODS, ilp
from nutgraf.text import corpus_statistics, lexicon

BOILERPLATE = "Our readers keep this paper independent, so please consider a yearly gift."
RECORDS = [r | {"text": f"{r['text']}\n\n{BOILERPLATE}"} for r in examples.read_records("")] + examples.read_records(
    "-fr", "-zh"
)
CLUSTERS = examples.group_by_cluster(RECORDS)
IRREGULAR_RECORDS = [
    RECORDS[0] | {"doc_id": "zz-copy"},
    RECORDS[0] | {"text": "Another text under the same id.", "date": "2099-01-01"},
    {"cluster_id": "blank", "text": " "},
    "{broken",
]


@pytest.fixture(scope="module")
def output_directory(spark, tmp_path_factory):
    directory = tmp_path_factory.mktemp("stats")
    assert (
        main(
            [
                "stats",
                examples.write_records(directory / "in.jsonl", RECORDS + IRREGULAR_RECORDS),
                str(directory / "out"),
            ]
        )
        == 0
    )
    return directory / "out"


def test_cluster_bigram_counts_equal_ilp_concept_weights(output_directory):
    table = pd.read_parquet(output_directory / "cluster_ngrams")
    assert set(table.cluster_id) == set(CLUSTERS)
    for name, articles in CLUSTERS.items():
        cluster = pipeline.analyse_cluster(articles)
        stems = cluster.get_stems()
        bigrams = [f"{stems[a]} {stems[b]}" for a, b in zip(cluster.bigrams.first, cluster.bigrams.second, strict=True)]
        rows = table[(table.cluster_id == name) & (table.n == 2)]
        weights = ilp.compute_concept_weights(cluster, cluster.bigrams.rows, METHODS["ilp"].parameters)
        assert sorted(zip(rows.ngram, rows.documents, strict=True)) == sorted(zip(bigrams, weights, strict=True))


def test_corpus_counts_equal_sums_of_cluster_counts(output_directory):
    summed = (
        pd.read_parquet(output_directory / "cluster_ngrams").groupby(["ngram", "n"])[["documents", "occurrences"]].sum()
    )
    pd.testing.assert_frame_equal(
        pd.read_parquet(output_directory / "ngrams").set_index(["ngram", "n"]).sort_index(), summed
    )


def test_statistics_give_corpus_idf(output_directory):
    articles = next(iter(CLUSTERS.values()))
    without_statistics, with_statistics = (
        pipeline.analyse_cluster(articles),
        pipeline.analyse_cluster(articles, stats=str(output_directory)),
    )
    documents = pd.read_parquet(output_directory / "ngrams").set_index("ngram").documents
    expected = [np.log((len(RECORDS) + 1) / documents.get(stem, 1)) for stem in with_statistics.get_stems()]
    assert with_statistics.idf == pytest.approx(expected)
    assert with_statistics.idf != pytest.approx(without_statistics.idf)


def test_sentence_in_every_cluster_is_marked_as_boilerplate(output_directory):
    articles = next(iter(CLUSTERS.values()))
    with_statistics = pipeline.analyse_cluster(articles, stats=str(output_directory))
    (boilerplate_indices,) = with_statistics.statistics.is_boilerplate(with_statistics.sentence_hashes).nonzero()
    assert [with_statistics.get_text(sentence) for sentence in boilerplate_indices] == [BOILERPLATE] * len(articles)
    assert with_statistics.boilerplate[boilerplate_indices].all()


def test_stats_counts_every_record_by_status(output_directory):
    counts = json.loads((output_directory / "run.json").read_text())["counts"]
    assert [counts[kind] for kind in ("used", "duplicate", "rejected")] == [len(RECORDS), 1, 3]
    assert Counter(pd.read_parquet(output_directory / "rejected").reason) == counts["rejected_by_reason"]
    assert Counter(pd.read_parquet(output_directory / "ngrams").n) == {1: counts["words"], 2: counts["bigrams"]}


def test_unclustered_input_and_csv_output_give_same_statistics(output_directory, tmp_path):
    unclustered_records = [{"text": r["text"], "title": r.get("title")} for r in [*reversed(RECORDS), RECORDS[0]]]
    assert (
        main(
            [
                "stats",
                examples.write_records(tmp_path / "in.jsonl", unclustered_records),
                str(tmp_path / "out"),
                "--format",
                "csv",
            ]
        )
        == 0
    )
    parts = [pd.read_csv(f, keep_default_na=False, dtype=str) for f in (tmp_path / "out" / "ngrams").glob("part-*")]
    expected = pd.read_parquet(output_directory / "ngrams").astype(str)
    assert sorted(pd.concat(parts).values.tolist()) == sorted(expected.values.tolist())
    assert not (tmp_path / "out" / "cluster_ngrams").exists()
    actual, expected = (
        corpus_statistics.load_statistics(str(tmp_path / "out")),
        corpus_statistics.load_statistics(str(output_directory)),
    )
    assert lexicon.hash_string("the") in actual.stem_keys
    assert all(np.array_equal(value, getattr(expected, name)) for name, value in vars(actual).items())
