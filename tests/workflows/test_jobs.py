"""The jobs, called from Python without the command line."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from nutgraf import InputError
from nutgraf.pipeline import load_settings
from nutgraf.settings.jobs import ArchiveSettings, EmbedSettings, SummarizeSettings, TrainSettings
from nutgraf.workflows.context import JobResult
from nutgraf.workflows.embed import run_embed
from nutgraf.workflows.stats import run_stats
from nutgraf.workflows.stories import run_stories
from nutgraf.workflows.summarize import run_summarize
from nutgraf.workflows.train import run_train

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format_version_1"
ARTICLES, REFERENCES = FIXTURES / "articles.jsonl", FIXTURES / "references.jsonl"
# By fixture directory: the workflow, its settings class, and the settings of the stored run.
STORED_RUNS = {
    "summarize": (
        run_summarize,
        SummarizeSettings,
        {"references": REFERENCES, "summary": load_settings(method="learned,lexrank")},
    ),
    "summarize-csv": (run_summarize, SummarizeSettings, {"format": "csv"}),
    "stories": (run_stories, ArchiveSettings, {}),
    "stats": (run_stats, ArchiveSettings, {}),
    "embed": (run_embed, EmbedSettings, {"dimensions": 8, "min_count": 3, "threads": 1}),
    "train": (run_train, TrainSettings, {"references": REFERENCES}),
}


def read_run(directory):
    return json.loads((directory / "run.json").read_text())


def collect_key_paths(value, prefix=""):
    """Return the path, such as "/settings/reading/encoding", of every key at any depth of the JSON `value`."""
    if isinstance(value, list):
        return {path for element in value for path in collect_key_paths(element, prefix)}
    if isinstance(value, dict):
        children = {f"{prefix}/{key}": child for key, child in value.items()}
        return set(children).union(*(collect_key_paths(child, path) for path, child in children.items()))
    return set()


def test_run_summarize_returns_result_prints_nothing_and_reuses_finished_run(spark, tmp_path, capfd):
    settings = SummarizeSettings(input=ARTICLES, output=tmp_path)
    result = run_summarize(spark, settings)
    assert isinstance(result, JobResult)
    assert (result.exit_code, result.is_reused, len(result.stories), result.run["counts"]["ok"]) == (0, False, 5, 5)
    assert result.run.items() <= read_run(tmp_path).items()

    modification_time = (tmp_path / "run.json").stat().st_mtime_ns
    assert run_summarize(spark, settings) == JobResult(read_run(tmp_path), is_reused=True)
    with pytest.raises(InputError, match=r"other settings \(words\); set `overwrite`"):
        run_summarize(spark, replace(settings, summary=load_settings(words=50)))
    assert (tmp_path / "run.json").stat().st_mtime_ns == modification_time
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", STORED_RUNS)
def test_run_json_has_keys_settings_and_files_of_format_version_1(spark, tmp_path, name):
    run_workflow, settings_class, overrides = STORED_RUNS[name]
    run_workflow(spark, settings_class(input=ARTICLES, output=tmp_path, **overrides))
    actual, expected = read_run(tmp_path), read_run(FIXTURES / name)
    if name == "train":  # a setting that the stored run predates
        expected["settings"]["previous"] = None
    assert collect_key_paths(actual) == collect_key_paths(expected) | {"/contents"}
    assert actual["files"] == expected["files"]
    if expected["settings"].get("references"):  # the fixture's path was made relative
        expected["settings"]["references"] = str(REFERENCES)
    assert actual["settings"] == expected["settings"]
