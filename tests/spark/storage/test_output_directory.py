import json
import os
import shutil
from pathlib import Path

import pytest

from nutgraf import InputError
from nutgraf.errors import JobError
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.storage.output_directory import OutputDirectory, RunAlreadyFinished


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def input_directory(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text("one")
    return tmp_path / "in"


@pytest.fixture
def start_run(spark, input_directory, output_directory):
    def open_directory(
        words=100,
        output_names=("a", "b"),
        path=output_directory,
        input_path=input_directory,
        job="summarize",
        **options,
    ):
        return OutputDirectory(spark, str(path), job, [str(input_path)], {"words": words}, output_names, **options)

    return open_directory


def write_and_commit(output, **files):
    for name, text in files.items():
        output.write_bytes(name, text.encode())
    output.commit_run(output.manifest)


def read_contents(directory):
    return {file.name: file.read_text() if file.is_file() else None for file in directory.iterdir()}


def test_staged_files_appear_only_after_commit(start_run, output_directory):
    output = start_run()
    output.write_bytes("a", b"1")
    assert list(read_contents(output_directory)) == ["_nutgraf_unfinished"]
    write_and_commit(output, b="2")
    run = json.loads((output_directory / "run.json").read_text())
    assert (run["files"], run["format_version"]) == (["a", "b"], 2)
    assert set(read_contents(output_directory)) == {"a", "b", "run.json"}


def test_finished_run_is_detected_and_each_difference_is_named(start_run, input_directory, output_directory):
    write_and_commit(start_run(), a="1")
    expected_contents = read_contents(output_directory)
    with pytest.raises(RunAlreadyFinished):
        start_run()
    with pytest.raises(InputError, match=r"other settings \(format, words\).*`overwrite`"):
        start_run(words=50, table_format="csv")
    with pytest.raises(InputError, match="a run of `summarize`"):
        start_run(job="stats")
    with pytest.raises(InputError, match="other input"):
        start_run(input_path=input_directory / "a.jsonl")
    (input_directory / "_SUCCESS").write_text("a marker is not input")
    with pytest.raises(RunAlreadyFinished):
        start_run()
    (input_directory / "a.jsonl").write_text("two")
    os.utime(input_directory / "a.jsonl", (1e9, 1e9))
    with pytest.raises(InputError, match="/in changed"):
        start_run()
    assert read_contents(output_directory) == expected_contents


def test_finished_run_with_missing_table_is_not_reused(start_run, output_directory):
    write_and_commit(start_run(), a="1")
    (output_directory / "a").unlink()
    with pytest.raises(InputError, match="lost its a"):
        start_run()


def test_overwrite_removes_only_managed_files(start_run, output_directory):
    write_and_commit(start_run(), a="1", b="2")
    (output_directory / "notes.txt").write_text("mine")
    write_and_commit(start_run(output_names=["a", "c"], overwrite=True), a="3", c="4")
    assert read_contents(output_directory) | {"run.json": ""} == {
        "a": "3",
        "c": "4",
        "notes.txt": "mine",
        "run.json": "",
    }


@pytest.mark.parametrize("name", ["b", "run.json", "a/notes.txt", "a/part-00000-checked.xlsx", "a/part-00001.parquet"])
def test_overwrite_refuses_to_replace_unmanaged_file(start_run, output_directory, name):
    output = start_run()
    (output.get_staged_path("a") / "part-0").write_bytes(b"1")
    write_and_commit(output)
    (output_directory / name).write_text("{}")
    with pytest.raises(InputError, match=f"{name} would be replaced"):
        start_run(overwrite=True)
    assert (output_directory / name).read_text() == "{}"


USER_FILES = {"a/_notes.txt": "1", "a/_drafts/x.md": "2", "a/.git/HEAD": "3", "a/day=1/_x": "4", "b/_notes": "5"}


def write_tree(directory, texts_by_path):
    for path, text in texts_by_path.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)


def read_tree(directory):
    files = [file for file in directory.rglob("*") if file.is_file() and file.name != "run.json"]
    return {str(file.relative_to(directory)): file.read_text(errors="replace") for file in files}


def commit_tree(output, texts_by_path):
    write_tree(Path(str(output.get_staged_path("a"))).parent, texts_by_path)
    write_and_commit(output)


def test_overwrite_keeps_hidden_user_files_inside_tables(start_run, output_directory):
    commit_tree(start_run(), {"a/part-0": "old", "a/_SUCCESS": "", "a/day=1/part-0": "old", "b/part-0": "old"})
    write_tree(output_directory, USER_FILES)
    (output_directory / "a/empty").mkdir()
    output = start_run(overwrite=True)
    write_tree(output_directory, {"a/added-during-run.txt": "6"})
    new_files = {"a/part-1": "new", "a/_SUCCESS": "", "a/day=2/part-0": "new"}
    commit_tree(output, new_files)
    assert read_tree(output_directory) == USER_FILES | new_files | {"a/added-during-run.txt": "6"}
    assert (output_directory / "a/empty").is_dir()
    assert json.loads((output_directory / "run.json").read_text())["contents"] == sorted(new_files)


@pytest.mark.parametrize("move_index", [2, 4])
def test_killed_commit_keeps_user_files_and_leaves_no_old_part(start_run, output_directory, monkeypatch, move_index):
    commit_tree(start_run(), {"a/part-0": "old", "a/part-1": "old"})
    write_tree(output_directory, USER_FILES)
    output = start_run(overwrite=True)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk gone"):
        inject_move_failures(patch, range(move_index, 100))
        commit_tree(output, {"a/part-2": "killed", "a/part-3": "killed"})
    commit_tree(start_run(overwrite=True), {"a/part-4": "new"})
    assert read_tree(output_directory) == USER_FILES | {"a/part-4": "new"}


@pytest.mark.parametrize("name", ["summarize", "summarize-csv", "summarize-jsonl", "stats"])
def test_overwrite_of_version_1_output_removes_only_its_files(start_run, output_directory, name):
    shutil.copytree(Path(__file__).parents[2] / "fixtures/format_version_1" / name, output_directory)
    user_files = {"rejected/_notes.txt": "1", "rejected/.git/HEAD": "2", "rejected/_old/_SUCCESS": ""}
    write_tree(output_directory, user_files | {"rejected/._SUCCESS.crc": "", "rejected/part-00000-checked.csv": "3"})
    with pytest.raises(InputError, match=r"part-00000-checked\.csv would be replaced"):
        start_run(overwrite=True)
    (output_directory / "rejected/part-00000-checked.csv").unlink()
    write_and_commit(start_run(overwrite=True), a="new")
    assert read_tree(output_directory) == user_files | {"a": "new"}


def test_finished_run_with_missing_part_is_not_reused(start_run, output_directory):
    commit_tree(start_run(), {"a/part-0": "1", "a/.part-0.crc": "", "a/_SUCCESS": ""})
    (output_directory / "a/.part-0.crc").unlink()
    with pytest.raises(RunAlreadyFinished):
        start_run()
    (output_directory / "a/part-0").unlink()
    with pytest.raises(InputError, match="lost its a/part-0"):
        start_run()


def test_edit_that_keeps_size_and_modification_time_prevents_resuming(start_run, input_directory):
    (start_run().checkpoints / "part-0").write_bytes(b"1")
    status = (input_directory / "a.jsonl").stat()
    (input_directory / "a.jsonl").write_text("two")
    os.utime(input_directory / "a.jsonl", ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(InputError, match="/in changed"):
        start_run()
    assert not start_run(overwrite=True).checkpoints.exists()


def test_overwrite_ignores_run_json_paths_outside_directory(start_run, output_directory, input_directory):
    write_and_commit(start_run(), a="1")
    run = json.loads((output_directory / "run.json").read_text())
    (output_directory / "run.json").write_text(
        json.dumps(run | {"contents": ["a", "../in", "..", ".", "", str(input_directory)]})
    )
    write_and_commit(start_run(overwrite=True), a="2")
    assert read_contents(input_directory) == {"a.jsonl": "one"}


def inject_move_failures(monkeypatch, failing_indices):
    move_to, call_indices = HadoopPath.move_to, iter(range(100))

    def move_or_fail(self, target):
        if next(call_indices) in failing_indices:
            raise OSError("disk gone")
        move_to(self, target)

    monkeypatch.setattr(HadoopPath, "move_to", move_or_fail)


@pytest.mark.parametrize("move_index", range(6))
def test_failed_commit_restores_previous_result(start_run, output_directory, monkeypatch, move_index):
    write_and_commit(start_run(), a="1", b="2")
    expected_contents = read_contents(output_directory)
    output = start_run(words=50, overwrite=True)
    inject_move_failures(monkeypatch, {move_index})
    with pytest.raises(OSError, match="disk gone"):
        write_and_commit(output, a="3", b="4")
    output.abort_run()
    assert {name: text for name, text in read_contents(output_directory).items() if text} == expected_contents


@pytest.mark.parametrize("move_index", range(1, 6))
def test_killed_commit_leaves_no_run_json_and_can_be_repeated(start_run, output_directory, monkeypatch, move_index):
    write_and_commit(start_run(), a="1", b="2")
    output = start_run(words=50, overwrite=True)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk gone"):
        inject_move_failures(patch, range(move_index, 100))
        write_and_commit(output, a="3", b="4")
    assert "run.json" not in read_contents(output_directory)
    write_and_commit(start_run(words=50, overwrite=True), a="3", b="4")
    assert read_contents(output_directory) | {"run.json": ""} == {"a": "3", "b": "4", "run.json": ""}


def test_checkpoints_are_reused_only_with_equal_manifest(start_run):
    (start_run().checkpoints / "part-0").write_bytes(b"1")
    with pytest.raises(InputError, match=r"an unfinished run with other settings \(words\)"):
        start_run(words=50)
    assert (start_run().checkpoints / "part-0").read_bytes() == b"1"
    other = start_run(words=50, overwrite=True)
    assert not other.checkpoints.exists()
    other.abort_run()
    assert start_run().checkpoints.exists()


def test_interrupted_overwrite_requires_overwrite_again(start_run):
    write_and_commit(start_run(), a="1")
    (start_run(words=50, overwrite=True).checkpoints / "part-0").write_bytes(b"1")
    with pytest.raises(InputError, match="`overwrite`"):
        start_run(words=50)
    with pytest.raises(RunAlreadyFinished):
        start_run()
    assert start_run(words=50, overwrite=True).checkpoints.exists()


def test_only_later_of_two_concurrent_runs_commits(start_run, output_directory):
    first, second = start_run(), start_run()
    with pytest.raises(JobError, match="another run has taken over"):
        write_and_commit(first, a="1")
    first.abort_run()
    write_and_commit(second, a="2")
    assert read_contents(output_directory)["a"] == "2"


def test_abort_run_removes_new_directory_without_checkpoints(start_run, output_directory):
    assert not start_run().abort_run()
    assert not output_directory.exists()


@pytest.mark.parametrize(
    ("input_path", "path"),
    [
        ("in", "in"),
        ("in", "in/out"),
        ("in", "link/out"),
        ("in/*", "in/out"),
        ("*/*", "out"),
        ("out/a/x", "out"),
        ("{in,x}", "in/out"),
        ("{x,{y,i[^x]/a}}", "in/a/out"),
    ],
)
def test_output_overlapping_input_is_rejected(start_run, tmp_path, input_path, path):
    (tmp_path / "link").symlink_to(tmp_path / "in")
    with pytest.raises(InputError, match="overlaps the input"):
        start_run(input_path=tmp_path / input_path, path=tmp_path / path, overwrite=True)


@pytest.mark.parametrize(
    ("input_path", "path"), [("in/a.jsonl", "in"), ("in/*.jsonl", "in/out"), ("in", "in2"), ("{in,x}", "out")]
)
def test_output_adjacent_to_input_is_accepted(start_run, tmp_path, input_path, path):
    write_and_commit(start_run(input_path=tmp_path / input_path, path=tmp_path / path), a="1")
    assert (tmp_path / path / "a").read_text() == "1"
    assert (tmp_path / "in/a.jsonl").read_text() == "one"


@pytest.mark.parametrize(
    ("path", "expected_message"),
    [("{}/a.jsonl", "is a file"), ("{}/a.jsonl/out", "cannot write to"), ("nowhere://x", "nowhere"), ("", "empty")],
)
def test_invalid_output_path_raises_one_line_error(start_run, input_directory, path, expected_message):
    with pytest.raises(InputError, match=expected_message) as error_info:
        start_run(path=path.format(input_directory), input_path=input_directory.parent / "other")
    assert "\n" not in str(error_info.value)
