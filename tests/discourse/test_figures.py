import numpy as np
import pytest

from analysed import make_cluster
from nutgraf.discourse.figures import extract_counts, find_figure_conflicts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The blast killed at least 12 people and injured three.", {"dead": [12], "injured": [3]}),
        ("The death toll from the flood rose to 1,200 on Monday.", {"dead": [1200]}),
        ("Seven miners were killed and 40 are still missing.", {"dead": [7], "missing": [40]}),
        ("The 54-year-old mayor died in 2019.", {}),
        ("He was killed three days later.", {}),
        ("The plan killed 40 percent of the jobs.", {}),
    ],
)
def test_extract_counts_finds_casualties_and_no_other_number(text, expected):
    assert {quantity: rows[0] for quantity, rows in extract_counts(make_cluster(text), [0]).items()} == expected


def find_conflicts(days, *texts):
    size = len(texts)
    return find_figure_conflicts(make_cluster(*texts), np.arange(size), np.array(days), np.zeros(size, int))


def test_later_count_makes_earlier_one_stale_even_if_it_is_lower():
    conflicts = find_conflicts([1, 2], "A fire killed 30 people.", "The fire killed 12 people.")
    assert conflicts.is_stale.tolist() == [True, False]
    assert conflicts.disagrees.tolist() == [[False, True], [True, False]]


def test_highest_count_is_current_among_undated_articles():
    conflicts = find_conflicts([0, 0], "A fire killed 30 people.", "The fire killed 12 people.")
    assert conflicts.is_stale.tolist() == [False, True]


def test_counts_of_different_magnitude_do_not_conflict():
    conflicts = find_conflicts([1, 2], "A quake there once killed 20,000 people.", "The fire killed 12 people.")
    assert not conflicts.is_stale.any() and not conflicts.disagrees.any()
