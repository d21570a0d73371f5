import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

import nutgraf
import nutgraf.spark
from example_articles import get_partition, read_records, write_records
from nutgraf.cli import main
from nutgraf.dataframes import workers
from nutgraf.schema import records
from spark_session import spark  # noqa: F401

ARTICLES = pd.DataFrame(read_records())
IRREGULAR_ROWS = [
    {"text": "The lighthouse keeper retired after forty years. \U0001f30a", "url": " https://www.Echo.example/a "},
    {"text": "A comet passed the observatory.", "title": "\u00a0Comet ", "date": "3 May 2024", "language": "en"},
    ARTICLES.iloc[0].to_dict() | {"doc_id": "copy"},
    *({"text": text} for text in (None, " \n", "123", '{"a": 1}')),
]


@pytest.mark.spark
def test_results_equal_those_of_spark(spark, tmp_path, capsys):  # noqa: F811
    frame = pd.concat([ARTICLES, pd.DataFrame(IRREGULAR_ROWS)], ignore_index=True)
    loose = frame.drop(columns="cluster_id")
    path = write_records(tmp_path / "in.jsonl", pa.Table.from_pandas(loose).to_pylist())
    query = "What happened to the bridge?"
    assert main(["summarize", path, str(tmp_path / "out"), "--method", "learned,lead", "--query", query]) == 0
    with pytest.warns(UserWarning, match="2 of the rows: in no story"):
        summaries, grouped = nutgraf.summarize_stories(loose, "learned,lead", query=query), nutgraf.group_stories(frame)
    pd.testing.assert_frame_equal(summaries, pd.read_parquet(tmp_path / "out/summaries"))

    headings = [line for line in capsys.readouterr().out.splitlines() if "article" in line and line.endswith(")")]
    assert headings[0].startswith(summaries["headline"][summaries.query("method == 'learned'")["relevance"].idxmax()])
    assert headings[-1].endswith("does not match the query)")

    spark_grouped = nutgraf.spark.group_stories(spark.createDataFrame(pa.Table.from_pandas(frame.reset_index())))
    pd.testing.assert_frame_equal(spark_grouped.toPandas().set_index("index").sort_index(), grouped, check_names=False)


def test_group_stories_keeps_rows_index_and_input():
    frame = ARTICLES.rename(columns={"text": "story"}).set_index(pd.Index([7] * len(ARTICLES)))
    original = frame.copy()
    grouped = nutgraf.group_stories(frame, columns={"text": "story"})
    pd.testing.assert_frame_equal(frame, original)
    pd.testing.assert_frame_equal(grouped.iloc[:, :-1], frame.rename(columns={"cluster_id": "input_cluster_id"}))
    assert get_partition(grouped["cluster_id"]) == get_partition(frame["cluster_id"])


def test_summaries_equal_those_of_single_clusters():
    summaries = nutgraf.summarize_stories(ARTICLES.assign(date=pd.to_datetime(ARTICLES["date"])), words=40)
    expected = {name: nutgraf.summarize(rows, words=40).text for name, rows in ARTICLES.groupby("cluster_id")}
    assert dict(zip(summaries["cluster_id"], summaries["summary"], strict=True)) == expected


def test_nested_columns_and_fallback_aliases_are_read():
    frame = pd.DataFrame(
        {
            "cluster_id": "dam",
            "content": [{"rendered": "A dam burst."}, {"rendered": "The dam is fixed."}],
            "source": [{"name": "Echo"}, None],
            "date": ["2025-03-01", None],
            "publishedAt": [None, pd.Timestamp("2025-03-04 23:00")],
        }
    )
    (row,) = nutgraf.summarize_stories(frame).itertuples()
    assert (row.articles, list(row.outlets), row.first_date, row.last_date) == (2, ["Echo"], "2025-03-01", "2025-03-04")


@pytest.mark.parametrize("build_frame", [pd.DataFrame, pd.json_normalize])
def test_dotted_path_names_a_nested_field(build_frame):
    rows = [{"page": {"copy": {"plain": "A dam burst."}, "topic": 7}}, {"page": {"copy": None, "topic": 7}}]
    summaries = nutgraf.summarize_stories(
        build_frame(rows), columns={"text": "page.copy.plain", "cluster_id": "page.topic"}
    )
    assert summaries[["cluster_id", "summary"]].to_numpy().tolist() == [["7", "A dam burst."]]


def test_snapshot_text_is_joined_and_removed_article_is_rejected():
    frame = pd.DataFrame({"an": ["a", "b"], "snippet": ["A dam burst.", None], "body": ["Roads shut.", "[Removed]"]})
    (row,) = nutgraf.summarize_stories(frame.assign(cluster_id=1), "lead").itertuples()
    assert (row.summary, row.articles) == ("A dam burst.\nRoads shut.", 1)


def test_unusable_rows_are_reported(monkeypatch):
    monkeypatch.setattr(records, "MAX_CLUSTER_ARTICLES", 1)
    texts = ["A dam burst.", 5, "Rain fell.", "A bus crashed.", "A bus sank."]
    frame = pd.DataFrame({"story_id": [1, 1, None, 2, 2], "body": texts, "date": ["32 May", *[None] * 4]})
    with pytest.warns(UserWarning) as caught:
        summaries = nutgraf.summarize_stories(frame)
    assert summaries[["cluster_id", "status"]].to_numpy().tolist() == [["1", "ok"], ["2", "failed"]]
    assert summaries["message"][0].startswith("1 unusable record left out")
    assert [str(warning.message)[:41] for warning in caught] == [
        "1 of the rows: its date was not understoo",
        "1 of the rows: in no story: no cluster_id",
    ]


def test_empty_frame_gives_empty_results():
    frame = pd.DataFrame({"text": []})
    assert list(nutgraf.group_stories(frame).columns) == ["text", "cluster_id"]
    assert nutgraf.summarize_stories(frame)["summary"].tolist() == []


@pytest.mark.parametrize(
    ("frame", "keywords", "message"),
    [
        (["A dam burst."], {}, "must be a pandas DataFrame"),
        (pd.DataFrame([["A dam burst."]]), {}, "has no column 'text'"),
        (pd.DataFrame({"text": ["A dam burst."], "cluster_id": [[1, 2]]}), {}, "holds lists"),
        (pd.DataFrame({"text": ["A dam burst."], "date": ["01/02/2024"]}), {}, "ambiguous"),
        (ARTICLES[["text", "text"]], {}, "several columns named"),
        (ARTICLES, {"workers": 0}, "workers must be"),
        (ARTICLES, {"wrds": 5}, "did you mean 'words'"),
    ],
)
def test_invalid_arguments_raise_input_error(frame, keywords, message):
    with pytest.raises(nutgraf.InputError, match=message):
        nutgraf.summarize_stories(frame, **keywords)


def test_summarize_refuses_several_clusters():
    with pytest.raises(nutgraf.InputError, match=r"different cluster_id values.*summarize_stories"):
        nutgraf.summarize(ARTICLES)


def test_workers_run_from_a_script_without_a_main_guard(tmp_path):
    loose = pd.DataFrame(read_records("")).drop(columns="cluster_id")
    expected = nutgraf.summarize_stories(loose, workers=1)
    loose.to_pickle(tmp_path / "in.pickle")
    (tmp_path / "script.py").write_text(
        "import multiprocessing, sys, nutgraf, pandas\n"
        "from nutgraf.dataframes import workers\n"
        "workers.MIN_PARALLEL_CHARACTERS, workers.CHARACTERS_PER_TASK = 0, 2000\n"
        "nutgraf.summarize_stories(pandas.read_pickle('in.pickle'), workers=2).to_pickle('out.pickle')\n"
        "print(len(multiprocessing.active_children()), 'pyspark' in sys.modules)\n"
    )
    process = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (process.stdout, process.stderr) == ("2 False\n", "")
    pd.testing.assert_frame_equal(pd.read_pickle(tmp_path / "out.pickle"), expected)


def test_progress_is_shown_only_on_a_terminal_or_in_a_notebook(monkeypatch, capsys):
    monkeypatch.setattr(workers, "_SECONDS_BETWEEN_UPDATES", 0)
    arguments = sorted, [3, 1], [workers.CHARACTERS_PER_TASK] * 2, "Sorting", 1
    assert workers.map_chunks(*arguments) == [3, 1]
    assert capsys.readouterr().err == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    workers.map_chunks(*arguments)
    assert capsys.readouterr().err == "\rSorting: 50%\rSorting: 100%\n"


def test_notebook_html_has_whole_summaries_as_text():
    text = "The dam above Marlbeck burst on Monday & flooded three villages along the river, police said."
    articles = [
        {"text": text, "title": "Dam bursts & floods three villages", "url": "javascript:alert(1)", "outlet": "<i>Echo"}
    ]
    for result in (nutgraf.summarize(articles), nutgraf.summarize_stories(pd.DataFrame(articles))):
        html = result._repr_html_()
        assert all(part in html for part in (text.replace("&", "&amp;"), "bursts &amp; floods", "&lt;i&gt;Echo"))
        assert "javascript" not in html
    linked = nutgraf.summarize([{"text": text, "url": 'https://echo.example/"a'}])
    assert '<a href="https://echo.example/&quot;a">echo.example</a>' in linked._repr_html_()
