from nutgraf.corpus import ngrams
from nutgraf.schema.records import Article
from nutgraf.text import languages
from nutgraf.text.cluster import Cluster


def test_ngram_counts_match_expected_values():
    texts = ["Boats sank. The boat sank.", "A boat sank in the bay.", "It sank."]
    batch = Cluster([Article("", text, "Unread title") for text in texts], languages.load_language("en"))
    counts = ngrams.NgramCounts(batch, ["x", "x", "y"])

    rows = {(r["cluster_id"], r["ngram"]): tuple(r.values())[2:] for r in counts.build_cluster_table().to_pylist()}
    assert rows[("x", "boat sank")] == (2, 2, 3)
    assert rows[("x", "the")] == (1, 2, 2)
    assert {ngram for name, ngram in rows if name == "y"} == {"it", "sank", "it sank"}

    total = {row["ngram"]: row["documents"] for row in counts.build_count_table().to_pylist()}
    word_counts = {"boat": 2, "sank": 3, "the": 2, "a": 1, "in": 1, "bay": 1, "it": 1}
    bigrams = {"boat sank": 2, "the boat": 1, "a boat": 1, "sank in": 1, "the bay": 1, "it sank": 1}
    assert total == {"": 3, **word_counts, **bigrams}
