from collections import namedtuple
from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from nutgraf.pipeline import load_settings
from nutgraf.tasks import report_entries, summarization

COLUMNS = "shard cluster_id doc_id text title date language reason url source record note query reference outlet"
Row = namedtuple("Row", COLUMNS, defaults=[None] * len(COLUMNS.split()))
MAX_STORIES = 3


def list_entry_cluster_ids(article_counts, is_scored, max_stories=MAX_STORIES, task_count=1):
    """Return the sorted ids that get a full entry. `article_counts` is keyed by cluster id, in processing order."""
    rows = (
        Row(shard, cluster_id, str(index), f"The ferry sailed {index + 2} times on Monday.")
        for shard, (cluster_id, article_count) in enumerate(article_counts.items())
        for index in range(article_count)
    )
    settings = load_settings(method="lead", language="en")
    with patch.object(report_entries, "MAX_STORIES", max_stories):
        results = list(summarization.generate_task_results(settings, is_scored, rows, task_count=task_count))
    assert [row["cluster_id"] for row in results if "summary" in row] == list(article_counts)
    entries = [row["entry"] for row in results if "entry" in row]
    assert sorted(entry["cluster_id"] for entry in entries if entry["header"]) == sorted(article_counts)
    return sorted(entry["cluster_id"] for entry in entries if entry["story"])


@given(st.lists(st.tuples(st.text("abc", min_size=1, max_size=2), st.integers(1, 3))).map(dict))
@example({"c": 1, "d": 1, "z": 2, "a": 1, "e": 1, "b": 1})
def test_task_results_have_entries_for_largest_clusters_with_ties_by_lowest_id(article_counts):
    ranked_ids = sorted(article_counts, key=lambda cluster_id: (-article_counts[cluster_id], cluster_id))
    assert list_entry_cluster_ids(article_counts, is_scored=False) == sorted(ranked_ids[:MAX_STORIES])


def test_task_results_have_entry_for_every_cluster_when_scored():
    assert list_entry_cluster_ids(dict.fromkeys("edcba", 1), is_scored=True) == list("abcde")


def test_one_of_many_tasks_builds_entries_only_for_its_possible_share_of_top_stories():
    cluster_ids = [f"{index:02}" for index in range(50)]
    # The mean share is 4, so the capacity is 4 + 8 * 2 + 22.
    assert list_entry_cluster_ids(dict.fromkeys(cluster_ids, 1), False, 1000, task_count=250) == cluster_ids[:42]
