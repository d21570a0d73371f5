import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysed import make_cluster
from nutgraf.numeric.arrays import RaggedArray, factorize_keys
from nutgraf.text.languages import load_language
from nutgraf.text.token_type_cache import TokenTypeCache
from nutgraf.text.tokens import tokenize_texts


def test_bigrams_are_stemmed_stay_within_sentences_and_are_never_two_stop_words():
    cluster = make_cluster("Rivers flooded in the town. Rivers flooded.", "The river floods.")
    stems, bigrams = cluster.get_stems(), cluster.bigrams
    names = [f"{stems[a]} {stems[b]}" for a, b in zip(bigrams.first, bigrams.second, strict=True)]
    article_counts = bigrams.rows.count_rows_per_id(len(names), cluster.article)
    assert dict(zip(names, article_counts.tolist(), strict=True)) == {
        "river flood": 2,
        "flood in": 1,
        "the town": 1,
        "the river": 1,
    }


def test_duplicate_sentence_maps_to_first_sentence_with_same_stems():
    assert make_cluster("Rain fell. Dams broke.", "Dams  broke! Broke dams.").first_duplicate_indices.tolist() == [
        0,
        1,
        1,
        3,
    ]


def test_terms_are_equal_across_unicode_normalization_forms():
    cluster = make_cluster("Le café ferme.", "Le cafe\u0301 fer\xadme.", language="fr")
    assert cluster.first_duplicate_indices.tolist() == [0, 0]


def test_look_up_terms_returns_term_ids_and_minus_one_for_unknown_words():
    cluster = make_cluster("Rivers flooded.")
    assert cluster.look_up_terms("Floods, bananas, river!").tolist() == [1, -1, 0]


@given(st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 5)))
def test_factorize_keys_matches_dict_reference(keys):
    ids_by_key = {}
    expected = [ids_by_key.setdefault(key, len(ids_by_key)) for key in keys]
    ids, first_indices = factorize_keys(np.array(keys, np.uint64))
    assert (ids.tolist(), first_indices.tolist()) == (expected, [keys.index(key) for key in ids_by_key])


@given(st.lists(st.lists(st.integers(0, 6), max_size=6), max_size=6))
def test_ragged_array_matches_list_reference(lists):
    rows = RaggedArray(np.array([value for row in lists for value in row], np.int32), np.cumsum([0, *map(len, lists)]))
    assert rows.count_rows_per_id(7).tolist() == [sum(value in row for row in lists) for value in range(7)]
    assert rows.sum_weights(np.arange(7.0)).tolist() == [sum(row) for row in lists]
    odd_rows = rows.select_distinct(np.arange(len(lists)), np.arange(7) % 2 == 1)
    assert [odd_rows.get_row(i).tolist() for i in range(len(lists))] == [
        [v for v in dict.fromkeys(r) if v % 2] for r in lists
    ]


class TestTokenTypeCache:
    def get_lengths(self, cache, text):
        tokens = tokenize_texts([text], load_language("en"))
        return cache.get_rows(tokens, np.arange(len(tokens.type_hashes)))[:, 0].tolist()

    def test_rows_are_computed_once_and_stay_correct_when_capacity_is_exceeded(self):
        computed_words = []
        cache = TokenTypeCache(
            lambda words: computed_words.extend(words) or np.array([[len(w)] for w in words]), 1, np.int64, 4
        )
        assert self.get_lengths(cache, "a bb") == [1, 2]
        assert self.get_lengths(cache, "bb ccc") == [2, 3]
        assert computed_words == ["a", "bb", "ccc"]
        assert self.get_lengths(cache, "dddd a eeeee") == [4, 1, 5]
        assert self.get_lengths(cache, "a bb ccc dddd eeeee") == [1, 2, 3, 4, 5]

    def test_no_partial_entry_remains_after_interrupt(self):
        results = iter([None, np.array([[7]])])

        def compute(words):
            if (result := next(results)) is None:
                raise KeyboardInterrupt
            return result

        cache = TokenTypeCache(compute, 1, np.int64, 4)
        with pytest.raises(KeyboardInterrupt):
            self.get_lengths(cache, "word")
        assert self.get_lengths(cache, "word") == [7]
