import json
import shutil

import pandas as pd
import pytest

import example_articles as examples
from nutgraf.cli import main
from nutgraf.clustering.feed import Feed
from nutgraf.spark.storage import story_state
from nutgraf.spark.transforms import update
from nutgraf.workflows import update as update_workflow
from synthetic_stories import make_story_article

FIRST_ARTICLES = [
    make_story_article(*specification)
    for specification in [("a", 0, 3), ("b", 0, 4), ("c", 0, 4), ("c", 1, 4), ("idle", 0, 4), ("closing", 0, 0)]
]
NEW_ARTICLES = [
    *(make_story_article("a b", serial, 6) for serial in range(3)),
    make_story_article("c", "late", 1),
    make_story_article("c", "undated"),
    make_story_article("d", 0, 6),
]
SECOND_RECORDS = [
    *(article._asdict() for article in NEW_ARTICLES),
    FIRST_ARTICLES[1]._replace(doc_id="resent b")._asdict(),
    FIRST_ARTICLES[4]._replace(doc_id="resent idle", date="2024-01-07")._asdict(),
    {"text": " "},
]


def run_update(directory, name, records, *flags):
    input_path = directory / f"{name}.jsonl"
    if not input_path.exists():
        examples.write_records(input_path, records)
    return main(["update", str(input_path), str(directory / name), "--window", "5", *map(str, flags)])


def read_rows(path):
    table = pd.read_parquet(path)
    return sorted(table.to_json(orient="records", lines=True).splitlines())


def read_story_ids(output_directory):
    return pd.read_parquet(output_directory / "sources").set_index("doc_id").cluster_id


@pytest.fixture(scope="module")
def directory(spark, tmp_path_factory):
    directory = tmp_path_factory.mktemp("update")
    assert run_update(directory, "1", [article._asdict() for article in FIRST_ARTICLES]) == 0
    shutil.copytree(directory / "1" / "state", directory / "state only" / "state")
    assert run_update(directory, "2", SECOND_RECORDS, "--previous", directory / "state only") == 0
    return directory


def test_story_ids_equal_those_of_feed_in_memory(directory):
    feed = Feed(5)
    for name, articles in (("1", FIRST_ARTICLES), ("2", NEW_ARTICLES)):
        assert list(read_story_ids(directory / name)[[a.doc_id for a in articles]]) == feed.add_articles(articles)


def test_export_ranks_stories_with_their_changes(directory, tmp_path):
    assert main(["export", str(directory / "2"), str(tmp_path / "day.csv")]) == 0
    rows = pd.read_csv(tmp_path / "day.csv")[["change", "articles", "new_articles"]]
    assert rows.values.tolist() == [["updated", 5, 3], ["updated", 4, 2], ["new", 1, 1]]


def test_update_summarizes_only_stories_that_gained_articles(directory):
    first_ids = read_story_ids(directory / "1")
    summaries = pd.read_parquet(directory / "2" / "summaries")
    assert {
        r.cluster_id: (r.change, r.articles, r.new_articles, list(r.merged_ids)) for r in summaries.itertuples()
    } == {
        first_ids["a-0"]: ("updated", 5, 3, [first_ids["b-0"]]),
        first_ids["c-0"]: ("updated", 4, 2, []),
        read_story_ids(directory / "2")["d-0"]: ("new", 1, 1, []),
    }
    digest = json.loads((directory / "2" / "digest.json").read_text())
    assert [(story["change"], "update" in story, sum(story["days"].values())) for story in digest["stories"]] == [
        ("updated", True, 5),
        ("updated", True, 3),
        ("new", False, 1),
    ]


def test_duplicate_is_listed_under_surviving_story(directory):
    first_ids, sources = read_story_ids(directory / "1"), pd.read_parquet(directory / "2" / "sources")
    assert dict(sources[sources.duplicate][["doc_id", "cluster_id"]].values) == {
        "resent b": first_ids["a-0"],
        "resent idle": first_ids["idle-0"],
    }
    counts = json.loads((directory / "2" / "run.json").read_text())["counts"]
    names = "records", "used", "duplicate", "rejected", "new_stories", "updated_stories", "merged_stories"
    assert [counts[name] for name in names] == [9, 6, 2, 1, 1, 2, 1]


def test_state_holds_only_open_stories(directory):
    story_ids = {*read_story_ids(directory / "1")[["a-0", "c-0", "idle-0"]], read_story_ids(directory / "2")["d-0"]}
    assert sorted(pd.read_parquet(directory / "2" / "state" / "stories").cluster_id) == sorted(story_ids)


def test_interrupted_run_of_reordered_input_gives_identical_tables(directory, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    for module in (update, update_workflow):
        monkeypatch.setattr(module, "choose_partition_count", lambda frame: 1)
    arguments = directory, "again", SECOND_RECORDS[::-1], "--previous", directory / "1"
    with monkeypatch.context() as patch:
        patch.setattr(story_state, "write_state", interrupt)
        assert run_update(*arguments) != 0
    assert run_update(*arguments) == 0
    for name in ("summaries", "state/fingerprints", "state/stems.parquet"):
        assert read_rows(directory / "again" / name) == read_rows(directory / "2" / name)
    stories, expected = (
        pd.read_parquet(directory / name / "state/stories").sort_values("id", ignore_index=True)
        for name in ("again", "2")
    )
    assert stories.equals(expected)


@pytest.mark.parametrize(
    ("record", "flags", "message"),
    [
        ({}, ["--window", "6"], "--window is 6, but was 5"),
        ({}, ["--language", "fr"], "--language is fr, but was unset"),
        ({"cluster_id": "x"}, [], "had no cluster_id column"),
    ],
)
def test_conflicting_setting_is_refused_by_name(directory, tmp_path, capsys, record, flags, message):
    assert run_update(tmp_path, "out", [{"text": "Rain fell."} | record], "--previous", directory / "1", *flags) == 2
    assert message in " ".join(capsys.readouterr().err.split())
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [(None, "has no state/state.json"), ({"format_version": 2}, "newer nutgraf"), ({"stories": 99}, "is damaged")],
)
def test_unusable_state_is_refused(directory, tmp_path, capsys, change, message):
    header_file = shutil.copytree(directory / "1" / "state", tmp_path / "previous" / "state") / "state.json"
    header = json.loads(header_file.read_text())
    header_file.unlink()
    if change:
        header_file.write_text(json.dumps(header | change))
    assert run_update(tmp_path, "out", [{"text": "Rain fell."}], "--previous", tmp_path / "previous") == 2
    assert message in " ".join(capsys.readouterr().err.split())


def test_evaluate_scores_the_update_summary_column(directory, tmp_path):
    summaries = pd.read_parquet(directory / "2" / "summaries").query(
        "update_summary != '' and update_summary != summary"
    )
    references = [{"cluster_id": row.cluster_id, "text": row.update_summary} for row in summaries.itertuples()]
    examples.write_records(tmp_path / "references.jsonl", references)
    paths = [directory / "2" / "summaries", tmp_path / "references.jsonl", tmp_path / "scores"]
    assert main(["evaluate", *map(str, paths), "--column", "summaries.text=update_summary"]) == 0
    assert pd.read_parquet(tmp_path / "scores" / "scores").query("metric == 'rouge-2'").f1.min() == 1
