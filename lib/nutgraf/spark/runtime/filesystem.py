"""Paths on any file system that Spark can reach, so that hdfs:// and s3a:// work as local ones do."""

import os
import re
from collections.abc import Iterator
from copy import copy
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from pyspark.sql import SparkSession

from nutgraf.errors import InputError
from nutgraf.spark.runtime.errors import SPARK_ERRORS, translate_spark_error

# Hidden files, and the markers and working directories of Spark, Hadoop and nutgraf.
NON_DATA_PATH = re.compile(
    r"(?:^|/)(?:\.|(?:_SUCCESS|_temporary|_nutgraf_unfinished|_(?:common_|spark_)?metadata|__magic[^/]*"
    r"|_(?:started|committed)_(?:vacuum)?\d+)(?:/|$))"
)
_MISSING_S3_CONNECTOR = re.compile(r'S3AFileSystem not found|No FileSystem for scheme "s3n?"')


class FileEntry(NamedTuple):
    """A file in a listing."""

    uri: str
    size: int  # in bytes
    modification_time: int  # in ms
    # What changes when the file is rewritten with its size and modification time kept: a local file's inode change
    # time, an HDFS file's inode id, or an object's ETag. It is empty if the listing has none of these.
    version: str


class HadoopPath:
    """A file or directory, with the operations of `pathlib.Path` that the jobs need."""

    def __init__(self, spark: SparkSession, path: str | os.PathLike[str]) -> None:
        """Resolve `path` with the Hadoop configuration of `spark`. Raises InputError if it is invalid."""
        context: Any = spark.sparkContext
        self._jvm = context._jvm
        self._path_class = self._jvm.org.apache.hadoop.fs.Path
        path = re.sub(r"^\w+://[^/]+$", r"\g<0>/", os.fspath(path))  # Hadoop takes s3a://bucket for a relative path
        try:
            unqualified_path = self._path_class(path)
            self._file_system = unqualified_path.getFileSystem(context._jsc.hadoopConfiguration())
        except SPARK_ERRORS as error:
            cause = str(translate_spark_error(error))
            if _MISSING_S3_CONNECTOR.search(cause):
                version = self._jvm.org.apache.hadoop.util.VersionInfo.getVersion()
                cause = f"S3 needs an s3a:// path and Spark's --packages org.apache.hadoop:hadoop-aws:{version}"
            raise InputError(f"cannot use the path {path!r}. {cause}") from None
        self._path = self._file_system.makeQualified(unqualified_path)
        self.is_local = self._path.toUri().getScheme() == "file"
        if self.is_local:
            # Hadoop's LocalFileSystem writes a hidden checksum file for each file, and rejects one edited later.
            self._file_system = self._file_system.getRawFileSystem()

    def __truediv__(self, name: str) -> HadoopPath:
        return self._with_java_path(self._path_class(self._path, name))

    def __str__(self) -> str:
        """Return `uri`, without its scheme if it is local."""
        return self.uri.removeprefix("file:")

    @property
    def uri(self) -> str:
        """The absolute path with its scheme, such as `file:/data/a.csv`."""
        return self._path.toString()

    @property
    def name(self) -> str:
        """The last component of the path."""
        return self._path.getName()

    def exists(self) -> bool:
        """Return whether a file or directory exists at this path."""
        return self._file_system.exists(self._path)

    def is_directory(self) -> bool:
        """Return whether this path is an existing directory."""
        return self._file_system.isDirectory(self._path)

    def list_children(self) -> list[HadoopPath]:
        """Return the entries of this directory, or an empty list if this path is not a directory."""
        statuses = self._file_system.listStatus(self._path) if self.is_directory() else []
        return [self._with_java_path(status.getPath()) for status in statuses]

    def list_descendants(self) -> list[str]:
        """Return the relative path of every file under this directory, including hidden ones.

        A local symbolic link is listed and not followed. An empty local subdirectory is listed with a final slash.
        """
        if not self.is_local:
            return [path for path, _ in self._iterate_remote_statuses()]
        root, paths = Path(str(self)), []
        for directory, subdirectories, names in root.walk():
            prefix = "".join(f"{part}/" for part in directory.relative_to(root).parts)
            paths += [prefix + name for name in names] if names or subdirectories or not prefix else [prefix]
        return paths

    def iterate_files(self) -> Iterator[FileEntry]:
        """Yield each data file at or under this path or glob."""
        is_literal = self._file_system.exists(self._path)
        matches = (
            [self._file_system.getFileStatus(self._path)] if is_literal else self._file_system.globStatus(self._path)
        )
        for status in matches or []:
            match = self._with_java_path(status.getPath())
            if self.is_local:
                yield from _iterate_local_files(str(match))
            elif not status.isDirectory():
                yield _convert_status(match.uri, status)
            else:
                prefix = match.uri.removesuffix("/")
                for path, child in match._iterate_remote_statuses():
                    if not NON_DATA_PATH.search(path):
                        yield _convert_status(f"{prefix}/{path}", child)

    def _iterate_remote_statuses(self) -> Iterator[tuple[str, Any]]:
        """Yield the relative path and FileStatus of each file under this directory, from one recursive listing."""
        statuses, prefix_length = self._file_system.listFiles(self._path, True), len(self.uri.removesuffix("/")) + 1
        while statuses.hasNext():
            status = statuses.next()
            yield status.getPath().toString()[prefix_length:], status

    def read_bytes(self, max_bytes: int = 2**31 - 1) -> bytes:
        """Return the content of this file, up to `max_bytes`."""
        stream = self._file_system.open(self._path)
        try:
            return bytes(stream.readNBytes(max_bytes))
        finally:
            stream.close()

    def write_bytes(self, data: bytes) -> None:
        """Create or replace this file with `data`, creating its parent directories."""
        stream = self._file_system.create(self._path, True)
        try:
            stream.write(data)
        finally:
            stream.close()

    def copy_from(self, local_path: str | os.PathLike[str]) -> None:
        """Upload the file at `local_path` to this path without loading it into memory."""
        self._file_system.copyFromLocalFile(self._path_class("file", None, os.path.abspath(local_path)), self._path)

    def copy_to(self, local_path: str | os.PathLike[str]) -> None:
        """Download this file to `local_path` without loading it into memory."""
        target = self._path_class("file", None, os.path.abspath(local_path))
        self._file_system.copyToLocalFile(False, self._path, target, True)

    def make_directory(self) -> None:
        """Create this directory and its parents. Raises OSError on failure."""
        if not self._file_system.mkdirs(self._path):
            raise OSError(f"cannot create the directory {self}")

    def move_to(self, target: HadoopPath) -> None:
        """Rename this path to `target`.

        Raises OSError on failure, or if `target` exists: Hadoop would move this path into a directory of that name.
        """
        if target.exists() or not self._file_system.rename(self._path, target._path):
            raise OSError(f"cannot move {self} to {target}")

    def delete(self) -> None:
        """Delete this file or directory recursively, if it exists."""
        self._file_system.delete(self._path, True)

    def _with_java_path(self, path: Any) -> HadoopPath:
        """Return a HadoopPath on the same file system for `path`, an `org.apache.hadoop.fs.Path`."""
        other = copy(self)
        other._path = path
        return other


def escape_glob(uri: str) -> str:
    """Return `uri` with its glob characters escaped, so that Spark reads a name such as `run[1]` literally."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", uri)


def _convert_status(uri: str, status: Any) -> FileEntry:
    """Return the entry of the remote file `uri` from its Java FileStatus `status`, with no request to the server."""
    getter = next((name for name in dir(status) if name in ("getFileId", "getEtag", "getETag")), None)
    version = str(getattr(status, getter)()) if getter else ""
    return FileEntry(uri, status.getLen(), status.getModificationTime(), version)


def _iterate_local_files(path: str) -> Iterator[FileEntry]:
    """Yield the local file `path`, or each data file under the directory `path`, with no JVM call for each file."""
    if os.path.isdir(path):
        for name in filterfalse(NON_DATA_PATH.match, os.listdir(path)):
            yield from _iterate_local_files(os.path.join(path, name))
    elif os.path.isfile(path):
        status = os.stat(path)
        yield FileEntry(f"file:{path}", status.st_size, status.st_mtime_ns // 1_000_000, str(status.st_ctime_ns))
