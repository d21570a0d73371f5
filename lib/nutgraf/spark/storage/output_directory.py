"""A job's output directory, with an atomic commit that never modifies files that nutgraf did not write.

A run works in OUTPUT/_nutgraf_unfinished/<attempt>/, which Spark and pandas skip. A commit is a few renames, which
remove the old run.json first and add the new one last, so a directory that has a run.json is complete.
"""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from pyspark.sql import DataFrame, SparkSession

from nutgraf.errors import InputError, JobError
from nutgraf.schema.tables import RUN_FILE
from nutgraf.spark.runtime.errors import SPARK_ERRORS
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.storage.managed_files import (
    Inventory,
    classify_contents,
    get_top_level_names,
    group_into_moves,
    is_table_data,
    list_contents,
)
from nutgraf.spark.storage.manifest import RunManifest, build_manifest, describe_difference, resolve_input_source
from nutgraf.spark.storage.overlap import has_overlap
from nutgraf.spark.writers import load_writer

_STAGING_DIRECTORY = "_nutgraf_unfinished"
_MANIFEST_FILE = "plan.json"
_MANAGED_PATHS_FILE = "claimed.json"


class RunAlreadyFinished(Exception):
    """The output directory holds the result of a run with an equal manifest. `run` is its run.json."""

    def __init__(self, run: Mapping[str, Any]) -> None:
        self.run = run


class OutputDirectory:
    """One attempt to write the result of `job`, run on the paths `inputs` with `settings`, to the directory `path`.

    `output_names` lists every table and file that the job may write, so that a conflict is detected before any work.
    Unless `overwrite` is set, construction raises RunAlreadyFinished if `path` holds this run, and InputError if it
    holds another. It always raises InputError if `path` is not writable or overlaps an input.
    """

    def __init__(
        self,
        spark: SparkSession,
        path: str,
        job: str,
        inputs: Sequence[str],
        settings: Mapping[str, Any],
        output_names: Sequence[str],
        table_format: str = "parquet",
        overwrite: bool = False,
    ) -> None:
        self.spark, self.table_format, self._output_names = spark, table_format, list(output_names)
        self._write_frame = load_writer(table_format)
        self.directory = HadoopPath(spark, path)
        self._attempt = self.directory / _STAGING_DIRECTORY / uuid4().hex[:12]
        self._staged = self._attempt / "new"
        self.scratch = self._attempt / "scratch"  # private to this attempt
        self.checkpoints = self._attempt / "saved"  # the next attempt inherits these if this one fails

        self._is_new = not self.directory.exists()
        if not (self._is_new or self.directory.is_directory()):
            raise InputError(f"the output {path} is a file; name a directory")
        sources = [resolve_input_source(spark, source) for source in inputs]
        previous_run = _read_manifest(self.directory / RUN_FILE)
        attempts = (self.directory / _STAGING_DIRECTORY).list_children()
        self._managed_paths = _list_managed_paths(previous_run, attempts)
        self._affected_names = get_top_level_names([RUN_FILE, *output_names, *self._managed_paths])
        for source in sources:
            if has_overlap(source, self.directory, self._affected_names):
                raise InputError(
                    f"the output {self.directory} overlaps the input {source.name}; choose a directory outside it"
                )
        self.manifest = build_manifest(job, sources, settings, table_format)
        if previous_run and not overwrite:
            self._raise_for_finished_run(previous_run)
        resumable_attempt = self._find_resumable_attempt(attempts, overwrite)
        self._check_unmanaged_files()
        self._start_attempt(resumable_attempt, attempts)

    def write_table(self, name: str, frame: DataFrame) -> None:
        """Stage `frame` as the table `name`, in this directory's table format."""
        self._write_frame(frame, self.get_staged_path(name).uri)

    def write_bytes(self, name: str, data: bytes) -> None:
        """Stage `data` as the file `name`."""
        self.get_staged_path(name).write_bytes(data)

    def upload_file(self, name: str, local_path: str | os.PathLike[str]) -> None:
        """Stage a copy of the file at `local_path` as the file `name`."""
        self.get_staged_path(name).copy_from(local_path)

    def get_staged_path(self, name: str) -> HadoopPath:
        """Return the path of the table or file `name`, one of `output_names`, until the run commits."""
        assert name in self._output_names, f"{name} is not among the job's `output_names`"
        return self._staged / name

    def commit_run(self, run: Mapping[str, Any]) -> None:
        """Replace the previous result with the staged files, and write `run` as run.json.

        Raises JobError if a later run has taken over the directory.
        """
        if not (self._attempt / _MANIFEST_FILE).exists():
            raise JobError(f"another run has taken over {self.directory}; this one stops")
        names = [name for name in self._output_names if (self._staged / name).exists()]
        new_paths = list_contents(self._staged, names)
        _write_json(self._staged / RUN_FILE, {**run, "files": names, "contents": new_paths})
        # Listed again, because a user may have added a file during the run.
        old_paths, unmanaged_paths = self._classify_contents()
        shared_names = get_top_level_names(unmanaged_paths)
        # If the process is killed during the renames, this tells the next run that nutgraf wrote these files.
        _write_json(self._attempt / _MANAGED_PATHS_FILE, [*old_paths, *new_paths])
        backup_directory = self._attempt / "old"
        removed_paths = group_into_moves(sorted(old_paths, key=lambda path: path != RUN_FILE), shared_names)
        added_paths = group_into_moves([*new_paths, RUN_FILE], shared_names)
        _move_with_rollback(
            [(self.directory / path, backup_directory / path) for path in removed_paths]
            + [(self._staged / path, self.directory / path) for path in added_paths]
        )
        (self.directory / _STAGING_DIRECTORY).delete()

    def abort_run(self) -> bool:
        """Return True if this failed attempt has checkpoints to resume from; otherwise clean up and return False."""
        if _has_checkpoints(self._attempt):
            return True
        if not (self._attempt / _MANAGED_PATHS_FILE).exists():
            self._attempt.delete()
        for directory in (self.directory / _STAGING_DIRECTORY, *([self.directory] if self._is_new else [])):
            if not directory.list_children():
                directory.delete()
        return False

    def _find_resumable_attempt(self, attempts: Sequence[HadoopPath], overwrite: bool) -> HadoopPath | None:
        """Return the one of `attempts` that has checkpoints and this run's manifest, or None.

        Raises InputError if only a different run has checkpoints, unless `overwrite` is set.
        """
        difference = None
        for attempt in filter(_has_checkpoints, attempts):
            if not (difference := describe_difference(_read_json(attempt / _MANIFEST_FILE), self.manifest)):
                return attempt
        if difference and not overwrite:
            raise self._make_conflict_error(f"an unfinished run {difference}")
        return None

    def _raise_for_finished_run(self, previous_run: RunManifest) -> None:
        """Raise RunAlreadyFinished if `previous_run`, a run.json, is this run and intact; otherwise InputError."""
        if difference := describe_difference(previous_run, self.manifest):
            raise self._make_conflict_error(f"a run {difference}")
        expected_paths = filter(is_table_data, previous_run.get("contents", ()))
        if missing_paths := set(expected_paths) - set(self._classify_contents().managed):
            raise self._make_conflict_error(f"a run that has lost its {min(missing_paths)}")
        raise RunAlreadyFinished(previous_run)

    def _make_conflict_error(self, description: str) -> InputError:
        """Return the error for a directory that holds another run, which `description` describes."""
        return InputError(
            f"{self.directory} holds {description}; set `overwrite` to replace it, or choose another directory"
        )

    def _classify_contents(self) -> Inventory:
        """Return the current contents of the tables and files that this run replaces or removes."""
        return classify_contents(self.directory, self._affected_names, self._managed_paths)

    def _check_unmanaged_files(self) -> None:
        """Raise InputError if a file that nutgraf did not write has an output's name, or would be read as its rows."""
        for path in sorted(filter(is_table_data, self._classify_contents().unmanaged), key=lambda path: "/" in path):
            raise InputError(
                f"{self.directory}/{path} would be replaced or read as part of the result, but nutgraf did not write "
                "it; move it, or choose another directory"
            )

    def _start_attempt(self, resumable_attempt: HadoopPath | None, attempts: Sequence[HadoopPath]) -> None:
        """Create this attempt's directory, take over `resumable_attempt`, and delete `attempts` without checkpoints.

        Checkpoints are moved, not shared: if their run were still alive, both runs would write to them.
        """
        try:
            self._staged.make_directory()
        except (OSError, *SPARK_ERRORS) as error:
            raise InputError(
                f"cannot write to {self.directory}; check its permissions, or choose another directory"
            ) from error
        if any((attempt / _MANAGED_PATHS_FILE).exists() for attempt in attempts):
            _write_json(self._attempt / _MANAGED_PATHS_FILE, self._managed_paths)
        if resumable_attempt:
            (resumable_attempt / _MANIFEST_FILE).delete()
            (resumable_attempt / "saved").move_to(self.checkpoints)
        # Written last: where a rename is a copy, a partial copy must not count as a checkpoint.
        _write_json(self._attempt / _MANIFEST_FILE, self.manifest)
        for attempt in attempts:
            if not _has_checkpoints(attempt):  # another run's checkpoints remain until this run commits
                attempt.delete()


def _list_managed_paths(previous_run: RunManifest | None, attempts: Sequence[HadoopPath]) -> list[str]:
    """Return the relative paths that `previous_run`, a run.json, or one of `attempts` records as written by nutgraf.

    `attempts` are the staging directories of unfinished runs.
    """
    paths = [path for attempt in attempts for path in _read_json(attempt / _MANAGED_PATHS_FILE) or []]
    paths = [path for path in paths if path != RUN_FILE]  # it is managed only if it is a valid manifest
    return [RUN_FILE, *(previous_run.get("contents") or previous_run["files"]), *paths] if previous_run else paths


def _has_checkpoints(attempt: HadoopPath) -> bool:
    """Return whether the directory `attempt` has a manifest and at least one checkpoint file."""
    return bool(_read_manifest(attempt / _MANIFEST_FILE)) and any((attempt / "saved").iterate_files())


def _move_with_rollback(moves: Sequence[tuple[HadoopPath, HadoopPath]]) -> None:
    """Rename each (source, target) pair of `moves`. On any exception, undo the completed renames and re-raise."""
    completed_moves = []
    try:
        for source, target in moves:
            (target / "..").make_directory()
            source.move_to(target)
            completed_moves.append((source, target))
    except BaseException:
        for source, target in reversed(completed_moves):
            target.move_to(source)
        raise


def _read_manifest(file: HadoopPath) -> RunManifest | None:
    """Return the content of `file`, a run.json or plan.json, or None if it is missing or not nutgraf's."""
    run = _read_json(file)
    return run if isinstance(run, dict) and "nutgraf_version" in run else None


def _read_json(file: HadoopPath) -> Any:
    """Return the parsed content of `file`, or None if it is missing or not JSON."""
    try:
        return json.loads(file.read_bytes()) if file.exists() else None
    except ValueError:
        return None


def _write_json(file: HadoopPath, value: Any) -> None:
    file.write_bytes(json.dumps(value, indent=2).encode() + b"\n")
