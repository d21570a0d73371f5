"""The run manifest: a run's job, settings and inputs. Only a run with an equal manifest reuses results."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from nutgraf import __version__
from nutgraf.schema.tables import FORMAT_VERSION
from nutgraf.spark.runtime.filesystem import FileEntry, HadoopPath
from nutgraf.spark.runtime.input_access import has_view

RunManifest = dict[str, Any]


class InputSource(NamedTuple):
    name: str
    paths: list[HadoopPath]  # an output under one of these would be read as part of the input
    files: list[FileEntry]


def resolve_input_source(spark: SparkSession, path: str) -> InputSource:
    """Return the locations and files of `path`, which is a file, directory, glob or `table:NAME`.

    A view has no files. Neither has a missing input, whose reader raises the error.
    """
    if not path.startswith("table:"):
        hadoop_path = HadoopPath(spark, path)
        return InputSource(str(hadoop_path), [hadoop_path], list(hadoop_path.iterate_files()))
    try:
        table = spark.table(path.removeprefix("table:"))
    except AnalysisException:
        return InputSource(path, [], [])
    uris = [unquote(uri) for uri in table.inputFiles()]
    directories = [HadoopPath(spark, directory) for directory in sorted({uri.rpartition("/")[0] for uri in uris})]
    if has_view(table):  # a view can change while its files do not
        return InputSource(path, directories, [])
    return InputSource(path, directories, [file for uri in uris for file in HadoopPath(spark, uri).iterate_files()])


def build_manifest(
    job: str, inputs: Sequence[InputSource], settings: Mapping[str, Any], table_format: str
) -> RunManifest:
    """Return the manifest, under the keys of run.json, of running `job` on `inputs` with `settings`.

    `table_format` is the format of the output tables.
    """
    manifest = {
        "format_version": FORMAT_VERSION,
        "nutgraf_version": __version__,
        "job": job,
        "format": table_format,
        "settings": settings,
        "inputs": [_compute_fingerprint(source) for source in inputs],
    }
    return json.loads(json.dumps(manifest))  # as it will be read back: tuples become lists


def describe_difference(previous: RunManifest, manifest: RunManifest) -> str | None:
    """Return why the run of `previous` cannot be reused for `manifest`, as a phrase to follow "a run", or None.

    The phrase names the first difference. Equal manifests also give one if an input has no files to check for changes.
    """
    if previous["job"] != manifest["job"]:
        return f"of `{previous['job']}`"
    if any(previous[key] != manifest[key] for key in ("format_version", "nutgraf_version")):
        return f"by nutgraf {previous['nutgraf_version']}"
    previous_settings, current_settings = ({"format": run["format"], **run["settings"]} for run in (previous, manifest))
    if changed_names := [
        name
        for name in current_settings | previous_settings
        if previous_settings.get(name) != current_settings.get(name)
    ]:
        return f"with other settings ({', '.join(changed_names)})"
    if [entry["path"] for entry in previous["inputs"]] != [entry["path"] for entry in manifest["inputs"]]:
        return "of other input"
    for previous_entry, entry in zip(previous["inputs"], manifest["inputs"], strict=True):
        if previous_entry != entry:
            return f"from before {entry['path']} changed"
        if not entry["files"]:
            return f"of {entry['path']}, which has no files to check for changes"
    return None


def _compute_fingerprint(source: InputSource) -> dict[str, Any]:
    """Return the manifest entry of `source`: its path, file count, total size and a hash.

    The hash covers the fields of each FileEntry, so that detecting a change needs no pass over the content.
    """
    return {
        "path": source.name,
        "files": len(source.files),
        "bytes": sum(file.size for file in source.files),
        "fingerprint": sha256(json.dumps(sorted(source.files)).encode()).hexdigest()[:32],
    }
