"""Distribution of vectors, models and statistics to the executors, as files that their Python workers can share."""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from pyspark import SparkFiles
from pyspark.sql import DataFrame, SparkSession

from nutgraf import pipeline
from nutgraf.errors import InputError
from nutgraf.numeric.package_data import get_cached_file
from nutgraf.settings import Settings
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.runtime.partitioning import has_spark_context

_LOCAL_MASTER = r"local(\[.*\])?"


@dataclass(frozen=True)
class ExecutorSettings:
    """Settings to send to an executor. `file_names` maps each distributed setting to its file's name there."""

    settings: Settings
    file_names: dict[str, str]

    def resolve_paths(self) -> Settings:
        """Return the settings with artifact paths that exist on the calling executor."""
        paths: dict[str, Any] = {setting: SparkFiles.get(name) for setting, name in self.file_names.items()}
        return replace(self.settings, **paths)

    def bind_function[T](self, function: Callable[..., T]) -> Callable[..., T]:
        """Return a picklable `function` whose first argument is these settings, resolved on the executor."""
        return partial(_call_with_settings, function, self)


def distribute_artifacts(frame: DataFrame, settings: Settings) -> ExecutorSettings:
    """Send the files that `settings` names to the executors of the session of `frame`, and return their settings.

    In local mode no file is copied: the returned settings hold absolute local paths.
    """
    spark = frame.sparkSession
    settings = download_artifacts(spark, settings)
    paths = {setting: Path(path).absolute() for setting, path in pipeline.resolve_artifact_paths(settings).items()}
    if has_spark_context(frame) and re.fullmatch(_LOCAL_MASTER, spark.sparkContext.master or ""):
        local_paths: dict[str, Any] = {setting: str(path) for setting, path in paths.items()}
        return ExecutorSettings(replace(settings, **local_paths), {})  # gigabytes of vectors need no copy
    file_names = {}
    for setting, path in paths.items():
        staged_path = _stage_under_unique_name(path)
        if has_spark_context(frame):
            spark.sparkContext.addFile(str(staged_path))
        else:
            spark.addArtifacts(str(staged_path), file=True)
        file_names[setting] = staged_path.name
    return ExecutorSettings(settings, file_names)


def download_artifacts(spark: SparkSession, settings: Settings) -> Settings:
    """Return `settings` with each artifact that is a URI replaced by a cached local copy, read through `spark`.

    Raises InputError if one is missing or invalid.
    """
    local_paths: dict[str, Any] = {}
    for setting, uri in pipeline.get_remote_artifacts(settings).items():
        file = HadoopPath(spark, uri)
        if file.is_directory():
            file /= pipeline.ARTIFACT_FILE_NAMES[setting]
        if not file.exists():
            raise InputError(f"`{setting}` {uri}: there is no file {file}")
        version = repr(list(file.iterate_files()))
        local_paths[setting] = str(file if file.is_local else get_cached_file(version, file.name, file.copy_to))
    settings = replace(settings, **local_paths)
    pipeline.resolve_artifact_paths(settings)
    return settings


def list_artifact_uris(settings: Settings) -> list[str]:
    """Return the URIs of the vectors, model and statistics that `settings` names, which are inputs of a job."""
    local_uris = [f"file:{path.absolute()}" for path in pipeline.resolve_artifact_paths(settings).values()]
    return [*local_uris, *pipeline.get_remote_artifacts(settings).values()]


def _call_with_settings[T](function: Callable[..., T], settings: ExecutorSettings, *arguments: Any) -> T:
    """Return `function` of `settings`, with its paths resolved on this executor, and of `arguments`."""
    return function(settings.resolve_paths(), *arguments)


def _stage_under_unique_name(path: Path) -> Path:
    """Return a copy of `path`, named by its version: Spark keeps one file per name for a whole session."""
    status = path.stat()
    version = sha256(repr((path, status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:16]
    staged_path = Path(_get_staging_directory().name, f"nutgraf-{version}{path.suffix}")
    if not staged_path.exists():
        shutil.copyfile(path, staged_path)  # a hard link would alter the inode change time, and so the fingerprint
    return staged_path


@cache
def _get_staging_directory() -> tempfile.TemporaryDirectory[str]:
    """Return a directory that lasts as long as the process, since an executor that starts late fetches from it."""
    return tempfile.TemporaryDirectory(prefix="nutgraf-")
