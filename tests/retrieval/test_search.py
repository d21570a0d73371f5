import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

import nutgraf
from example_articles import read_records
from nutgraf.cli import main
from nutgraf.retrieval import index

VERSION_1 = Path(__file__).parents[1] / "fixtures/format_version_1/summarize"


@pytest.fixture(autouse=True)
def cache_directory(tmp_path_factory, monkeypatch):
    directory = tmp_path_factory.mktemp("cache") / "nutgraf"
    directory.mkdir(mode=0o700)
    monkeypatch.setattr(index, "get_cache_directory", lambda: directory)
    return directory / "search"


def make_row(cluster_id, summary, day=1, **columns):
    dates = dict.fromkeys(("first_date", "last_date"), day and f"2025-03-{day:02}")
    row = {"cluster_id": cluster_id, "method": "learned", "status": "ok", "summary": summary, "articles": 1}
    return row | {"language": "en", **dates, **columns}


def write_output(directory, rows, sources=(), job="summarize", day=1, methods=("learned",)):
    """Write a finished JSON Lines output with the `summaries` `rows` to `directory`, and return it."""
    for name, table in {"summaries": rows, "sources": sources}.items():
        (directory / name).mkdir(parents=True, exist_ok=True)
        (directory / name / "part-0.json").write_text("".join(json.dumps(row) + "\n" for row in table))
    run = {"format_version": 2, "job": job, "format": "jsonl", "files": ["summaries", "sources"]}
    run |= {"started": f"2025-04-{day:02}T06:00:00+00:00", "settings": {"methods": methods}}
    (directory / "run.json").write_text(json.dumps(run))
    return directory


def search_ids(*arguments, **keywords):
    return nutgraf.search(*arguments, **keywords)["cluster_id"].tolist()


@pytest.fixture
def output(tmp_path):
    rows = [
        make_row("dam", "A dam burst above Marlbeck.", 3, last_date="2025-03-06", keywords=["dam", "spillway"]),
        make_row("trial", "A jury convicted Inès Varga.", 10, headline="Guilty verdict", outlets=["Echo", "Post"]),
        make_row("crash", "What happened was a crash near the dam, before a trial.", None),
        make_row("grève", "Les dockers en grève chantent What a Life.", 12, language="fr"),
        make_row("地震", "地震造成大坝受损。", 12, language="zh"),
        make_row("failed", "", status="failed", headline="Dam"),
    ]
    return write_output(tmp_path / "out", rows, [{"cluster_id": "dam", "doc_id": "1", "title": "Villages flooded"}])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dams bursting", ["dam", "crash"]),
        ("spillway", ["dam"]),
        ("flooding", ["dam"]),
        ("verdict", ["trial"]),
        ("What happened to ines varga?", ["trial"]),
        ("Les grèves", ["grève"]),
        ("大坝发生了什么？", ["地震"]),
        ('title:* AND ("jury" -x \\', ["trial"]),
        ("What happened?", []),
        ("What happened at the trial of Oren Holm?", []),
        ("old spillway cracked after heavy rain on Sunday", ["dam"]),
    ],
)
def test_search_matches_each_field_and_language(output, query, expected):
    assert search_ids(output, query) == expected


def test_result_has_summary_columns_and_descending_relevance(output):
    result, empty_result = nutgraf.search(str(output), "dam", top=10**12), nutgraf.search(output, "volcano")
    assert result["summary"][0] == "A dam burst above Marlbeck."
    assert result["relevance"][0] > result["relevance"][1] > 0
    assert set(result["output"]) == {str(output)}
    assert list(empty_result.columns) == list(result.columns)
    assert search_ids(output, "dam", top=1) == ["dam"]


def test_earlier_keyword_ranks_higher(tmp_path):
    filler = [f"word{number}" for number in range(99)]
    rows = [make_row(str(rank), "Rain.", keywords=[*filler[:rank], "dam", *filler[rank:]]) for rank in (90, 0, 30)]
    assert search_ids(write_output(tmp_path, rows), "dam") == ["0", "30", "90"]


def test_common_leading_keyword_outranks_a_rare_word_in_passing(tmp_path):
    rows = [make_row(f"flood{number}", "Rain.", keywords=["flood"]) for number in range(9)]
    rows.append(make_row("bears", "Bears return to a list.", keywords=["bears"]))
    assert search_ids(write_output(tmp_path, rows), "list of floods")[-1] == "bears"


def test_date_bounds_are_inclusive_and_exclude_undated_stories(output):
    assert search_ids(output, "dam jury", since=date(2025, 3, 6), until="2025-03-09") == ["dam"]
    assert search_ids(output, "dam jury", since="2025-03-07") == ["trial"]
    assert search_ids(output, "dam jury", until="2025-03-03") == ["dam"]
    assert search_ids(output, "dam jury", until="2025-03-02") == []


def test_daily_runs_give_each_story_once_at_its_latest(tmp_path):
    first_rows = [make_row("a", "The dam leaks."), make_row("b", "Dam sirens sound."), make_row("c", "A dam opens.")]
    second_rows = [make_row("a", "Engineers blame old concrete.", 2, merged_ids=["b"], keywords=["dam"])]
    # The first day was run again after the second.
    first = write_output(tmp_path / "1", first_rows, [{"cluster_id": "b", "title": "Evacuation"}], "update", day=9)
    second = write_output(tmp_path / "2", second_rows, job="update", day=2)
    for directories in ([first, second], [second, first, second]):
        result = nutgraf.search(directories, "dam").set_index("cluster_id")
        assert result["output"].to_dict() == {"a": str(second), "c": str(first)}
        assert list(result["merged_ids"]["a"]) == ["b"]
        assert search_ids(directories, "evacuation") == ["a"]


def test_reused_cluster_id_replaces_only_the_same_story(tmp_path):
    first = write_output(tmp_path / "1", [make_row("1", "A dam burst on Monday."), make_row("2", "The ferry sank.")])
    second = write_output(
        tmp_path / "2", [make_row("1", "The burst dam is fixed.", 2), make_row("2", "Taxes rise.", 2)]
    )
    summaries = nutgraf.search([first, second], "dam ferry taxes")["summary"]
    assert sorted(summaries) == ["Taxes rise.", "The burst dam is fixed.", "The ferry sank."]


def test_generated_story_is_replaced_by_a_later_one_with_its_articles(tmp_path):
    directories = [
        write_output(
            tmp_path / name, [make_row(name, "A dam burst.", day)], [{"cluster_id": name, "doc_id": "x"}], day=day
        )
        for day, name in enumerate((f"story-{1:016}", f"story-{2:016}"), 1)
    ]
    assert search_ids(directories, "dam") == [directories[1].name]


def test_run_with_several_methods_gives_its_first_method(tmp_path):
    rows = [make_row("a", "A dam burst.", method=method) for method in ("lead", "mmr")]
    assert nutgraf.search(write_output(tmp_path, rows, methods=["mmr", "lead"]), "dam")["method"].tolist() == ["mmr"]


def test_format_version_1_is_searchable_and_unchanged(tmp_path):
    directory = shutil.copytree(VERSION_1, tmp_path / "out")
    times = {path: path.stat().st_mtime_ns for path in (directory, *directory.rglob("*"))}
    for row in pd.read_parquet(directory / "summaries").itertuples():
        assert search_ids(directory, row.headline)[0] == row.cluster_id
    assert {path: path.stat().st_mtime_ns for path in (directory, *directory.rglob("*"))} == times


def test_index_is_reused_until_the_run_changes_or_it_is_damaged(tmp_path, cache_directory, monkeypatch):
    assert search_ids(write_output(tmp_path, [make_row("old", "A dam burst.")]), "dam") == ["old"]
    with monkeypatch.context() as patch:
        patch.setattr(index, "_build_index", None)
        assert search_ids(tmp_path, "burst") == ["old"]
    next(cache_directory.glob("*/meta.json")).write_text("{")
    assert search_ids(tmp_path, "dam") == ["old"]
    for day in range(2, index.MAX_CACHED_INDEXES + 3):
        assert search_ids(write_output(tmp_path, [make_row(str(day), "A dam burst.")], day=day), "dam") == [str(day)]
    assert len(list(cache_directory.iterdir())) == index.MAX_CACHED_INDEXES


@pytest.mark.parametrize("columns", [{"first_date": "13/03/2025"}, {"last_date": None}, {"status": None}])
def test_edited_table_raises_input_error(tmp_path, columns):
    with pytest.raises(nutgraf.InputError, match=f"have been changed: {next(iter(columns))} is"):
        nutgraf.search(write_output(tmp_path, [make_row("a", "A dam burst.", **columns)]), "dam")


def test_run_without_summaries_matches_nothing(tmp_path):
    assert search_ids(write_output(tmp_path, []), "dam") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": " "}, "give `query`"),
        ({"query": "x" * 10_001}, "past the limit"),
        ({"top": 0}, "at least 1"),
        ({"since": "March"}, "must be a date"),
        ({"since": "2025-03-02", "until": "2025-03-01"}, "is after"),
        ({"output_directory": []}, "non-empty list"),
        ({"output_directory": "no-such-directory"}, r"there is no .*run\.json"),
    ],
)
def test_invalid_arguments_raise_input_error(output, arguments, message):
    with pytest.raises(nutgraf.InputError, match=message):
        nutgraf.search(**{"output_directory": output, "query": "dam"} | arguments)


def test_command_prints_stories_and_missing_words(output, capsys):
    assert main(["search", str(output), "--query", "jury volcano"]) == 0
    assert main(["search", str(output), "--query", "What happened to Oren Holm?"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "1. Guilty verdict",
        "10 Mar 2025 | 1 article | Echo, Post | trial",
        "A jury convicted Inès Varga.",
        "",
        "1 of 1 matching story",
        'No headline, title, summary or keyword has "volcano".',
        "No story matches the query.",
        'No headline, title, summary or keyword has "Oren" or "Holm".',
    ]
    assert main(["search", str(output)]) == 2
    assert "give --query" in capsys.readouterr().err


def test_command_imports_no_slow_library_once_indexed(output, cache_directory):
    nutgraf.search(output, "dam")
    script = (
        "import sys; from nutgraf.cli import main; assert main(sys.argv[1:]) == 0;"
        "assert not {'numba', 'pandas', 'pyspark'} & sys.modules.keys()"
    )
    command = [sys.executable, "-c", script, "search", output, "--query", "dam"]
    subprocess.run(command, check=True, env=os.environ | {"XDG_CACHE_HOME": str(cache_directory.parents[1])})


def test_article_titles_find_their_stories_when_withheld(tmp_path):
    articles = pd.DataFrame(read_records())
    summaries = nutgraf.summarize_stories(articles.drop(columns="title"))
    output = write_output(tmp_path, json.loads(summaries.to_json(orient="records")))
    titled = articles.dropna(subset="title")
    assert [search_ids(output, title)[0] for title in titled["title"]] == titled["cluster_id"].tolist()


def test_search_page_examples_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/search.md").read_text(encoding="utf-8")
    blocks = dict(reversed(re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M)))  # the first of each kind
    summaries = nutgraf.summarize_stories(pd.DataFrame(read_records("")), words=40)
    write_output(tmp_path / "out", json.loads(summaries.to_json(orient="records")))
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(blocks["sh"].splitlines()[-1])[1:]) == 0
    assert capsys.readouterr().out.startswith(blocks["text"].partition("...")[0])
    exec(blocks["python"], {})
