"""The manual's examples run, and its links resolve. Commands that need a site's own data are not in `sh` blocks."""

import io
import re
import shlex
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pandas as pd
import pytest

from nutgraf import pipeline
from nutgraf.cli import main
from nutgraf.methods import METHODS
from nutgraf.methods.base import Method
from nutgraf.schema.records import Article
from spark_session import spark  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# By page name, a path that the page's last command writes.
EXPECTED_OUTPUTS = {
    "evaluation": "out-scores/scores",
    "report": "stories.csv",
    "statistics": "out-archive/summaries",
    "stories": "out-grouped/articles",
    "training": "out-house-style/summaries",
}


def read_code_blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


def run_commands(page, working_directory):
    """Run each nutgraf command in the `sh` blocks of `page`, and return the lines that they print."""

    def make_absolute(argument):  # the shared JVM has its own working directory
        if argument.startswith("examples/"):
            return str(ROOT / argument)
        return str(working_directory / argument) if argument.startswith(("out", "incoming/")) else argument

    scripts = [block for block in read_code_blocks(page, "sh") if not block.startswith("#!")]
    commands = [shlex.split(line) for script in scripts for line in script.splitlines() if line != "scripts/test.sh"]
    assert commands
    with chdir(working_directory), redirect_stdout(io.StringIO()) as stdout:
        for program, *arguments in commands:
            assert program in ("./spark-submit.sh", "nutgraf")
            assert main([*map(make_absolute, arguments)]) == 0, arguments
    return stdout.getvalue().splitlines()


def find_missing_sample_lines(page, printed_lines):
    sample_lines = read_code_blocks(page, "text")[0].splitlines()
    return [line for line in sample_lines if line not in [*printed_lines, "..."]]


@pytest.fixture(scope="module")
def readme_run(spark, tmp_path_factory):  # noqa: F811
    """The working directory and printed lines of the README's commands. Other pages read its `out` directory."""
    working_directory = tmp_path_factory.mktemp("manual")
    return working_directory, run_commands("README.md", working_directory)


@pytest.mark.spark
def test_readme_commands_print_the_sample(readme_run):
    assert find_missing_sample_lines("README.md", readme_run[1]) == []


@pytest.mark.spark
@pytest.mark.parametrize("page", ["docs/search.md", "docs/timeline.md"])
def test_page_commands_print_the_sample(readme_run, page):
    assert find_missing_sample_lines(page, run_commands(page, readme_run[0])) == []


@pytest.mark.spark
@pytest.mark.parametrize("name", EXPECTED_OUTPUTS)
def test_page_commands_write_their_output(readme_run, name):
    if name == "statistics":
        pytest.importorskip("gensim")
    run_commands(f"docs/{name}.md", readme_run[0])
    assert (readme_run[0] / EXPECTED_OUTPUTS[name]).exists()


@pytest.mark.spark
def test_update_page_commands_continue_the_stories(spark, tmp_path):  # noqa: F811
    records = (ROOT / "examples" / "articles.jsonl").read_bytes().splitlines(keepends=True)
    for day, day_records in (("2025-03-10", records[:2]), ("2025-03-11", records[2:4])):
        (tmp_path / "incoming" / day).mkdir(parents=True)
        (tmp_path / "incoming" / day / "articles.jsonl").write_bytes(b"".join(day_records))
    run_commands("docs/update.md", tmp_path)
    summaries = pd.read_parquet(tmp_path / "out" / "2025-03-11" / "summaries")
    assert summaries[["cluster_id", "change", "articles"]].values.tolist() == [["bridge-strike", "updated", 4]]


def test_every_page_with_commands_is_tested():
    blocks_by_name = {page.stem: "".join(read_code_blocks(page, "sh")) for page in PAGES}
    page_names = {name for name, blocks in blocks_by_name.items() if "./spark-submit.sh" in blocks}
    assert page_names == {"README", "search", "timeline", *EXPECTED_OUTPUTS}


def test_brief_example_runs(tmp_path, monkeypatch, capsys):
    (command,) = re.findall(r"^\.venv/bin/nutgraf (.*)", (ROOT / "docs" / "python.md").read_text("utf-8"), re.M)
    monkeypatch.chdir(tmp_path)
    Path("monday.txt").write_text("A dam burst above Marlbeck and flooded three villages, police said.")
    Path("tuesday.txt").write_text("Three villages flooded when a dam burst near Marlbeck.")
    assert main(shlex.split(command)) == 0
    assert "day.txt" in capsys.readouterr().out


@pytest.mark.spark
def test_python_page_examples_run(spark, monkeypatch):  # noqa: F811
    monkeypatch.chdir(ROOT)
    names = {}
    exec("\n".join(read_code_blocks("docs/python.md", "python")), names)
    assert names["summaries"].unpersist().where("status = 'ok'").count() == 10


def test_architecture_page_method_runs(monkeypatch):
    names = {"__name__": sys.modules[__name__].__name__}
    exec(read_code_blocks("docs/architecture.md", "python")[0], names)
    monkeypatch.setitem(METHODS, "longest", Method(names["select"], names["Parameters"](), ""))
    settings = pipeline.load_settings(method="longest", least_words=2)
    assert (
        pipeline.summarize_cluster([Article("a", "Dams burst. Rain fell all day.")], settings)[0].text
        == "Rain fell all day."
    )


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_readme_links_every_page():
    linked_names = re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(linked_names) == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize(
    ("name", "expected_text"), [("timeline", "2025-06-27 Marit Soler resigned"), ("evaluation", "'rouge-su4'")]
)
def test_page_python_example_runs(name, expected_text, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(read_code_blocks(f"docs/{name}.md", "python")[0], {})
    assert expected_text in capsys.readouterr().out


def test_settings_page_file_sets_a_method_parameter(tmp_path):
    (tmp_path / "settings.toml").write_text(read_code_blocks("docs/settings.md", "toml")[0])
    assert pipeline.load_settings(tmp_path / "settings.toml").parameters["dsc"].alpha == 10


def test_update_summaries_page_example_runs():
    exec(read_code_blocks("docs/update-summaries.md", "python")[0], {})


def test_coverage_page_settings_enable_the_reading_constraints(tmp_path):
    (tmp_path / "settings.toml").write_text(read_code_blocks("docs/coverage-method.md", "toml")[0])
    assert pipeline.load_settings(tmp_path / "settings.toml").parameters["learned-coverage"].readable
