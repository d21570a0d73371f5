"""Listing of the files that match a path or glob, and Spark's scan of them."""

import io
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO
from urllib.parse import unquote

from pyspark.sql import DataFrame, DataFrameReader, SparkSession
from pyspark.sql import functions as F

from nutgraf.errors import InputError
from nutgraf.formats.compression import decompress_stream
from nutgraf.formats.parsing import HEAD_BYTES, ParseContext, open_local_file
from nutgraf.schema.tables import RUN_FILE
from nutgraf.spark.runtime.filesystem import NON_DATA_PATH, HadoopPath, escape_glob

_GLOB_CHARACTER = re.compile(r"[\\*?\[\]{}]")
_PREFIX_BYTES = 1_000_000  # holds a whole bzip2 block
# The file of the row being read, in the format of `InputFiles.sizes`.
FILE_PATH_SQL = "url_decode(replace(regexp_replace(_metadata.file_path, '^file:/+', '/'), '+', '%2B'))"


@dataclass(frozen=True)
class InputFiles:
    """The files of one input."""

    spark: SparkSession
    path: str  # the user's argument
    pattern: str  # the argument passed to Spark
    root: str  # the directory that contains all the files
    is_local: bool
    is_nutgraf_output: bool  # whether `root` is a table that nutgraf wrote
    sizes: Mapping[str, int]  # in bytes, by absolute local path or URI

    def load_paths(self, reader: DataFrameReader, paths: Collection[str], can_filter: bool = True) -> DataFrame:
        """Return what `reader` loads from the files `paths`. Raises InputError if Spark would skip one by its name.

        If not `can_filter`, the other files would disturb `reader` even if their rows were filtered out.
        """
        reader = reader.options(recursiveFileLookup=True, ignoredPathSegmentRegex=NON_DATA_PATH.pattern)
        other_paths = self.sizes.keys() - paths
        # Given many paths, Spark lists each in a task of its own; so it gets one pattern and a filter.
        is_listed = other_paths and not can_filter
        frame = reader.load([escape_glob(_get_uri(path)) for path in paths] if is_listed else self.pattern)
        unusual_paths = {path for path in paths if re.search("/[_.]", path.removeprefix(self.root))}
        if unusual_paths and (missing := unusual_paths - {_get_path(unquote(uri)) for uri in frame.inputFiles()}):
            raise InputError(f"Spark skips {min(missing)}, because a name starts with _ or a dot; rename it")
        if not other_paths or is_listed:
            return frame
        file = F.expr(FILE_PATH_SQL)
        return frame.where(file.isin(*paths) if len(paths) < len(other_paths) else ~file.isin(*other_paths))

    def open_file(self, path: str) -> BinaryIO:
        """Return the seekable content of the file `path`, on the driver.

        Raises InputError if it is unreadable, or remote and over MAX_DOCUMENT_BYTES.
        """
        if not self.is_local:
            ParseContext(path).check_size(self.sizes[path])
            return io.BytesIO(self.read_bytes(path, self.sizes[path]))
        return open_local_file(path)

    def read_bytes(self, path: str, byte_count: int) -> bytes:
        """Return the first `byte_count` bytes of the file `path`, read on the driver. Raises InputError on failure."""
        if not self.is_local:
            return HadoopPath(self.spark, _get_uri(path)).read_bytes(byte_count)
        with open_local_file(path) as file:
            return file.read(byte_count)

    def read_head(self, path: str) -> bytes:
        """Return the first decompressed bytes of the file `path`, or b"" if they are damaged."""
        prefix = self.read_bytes(path, _PREFIX_BYTES)
        with suppress(InputError):
            return decompress_stream(io.BytesIO(prefix), path).read(4 * HEAD_BYTES)
        return b""


def find_input_files(spark: SparkSession, path: str, table_name: str) -> InputFiles | None:
    """Return the files that match the file, directory or glob `path`, or None if it does not exist.

    In a nutgraf output directory, returns the files of `table_name`. Raises InputError for a Delta table, or if a
    directory or glob has no file to read.
    """
    location = HadoopPath(spark, path)
    is_glob = not location.exists()
    if not is_glob:
        if location.is_directory():
            if (location / RUN_FILE).exists() and (location / table_name).is_directory():
                location /= table_name
            if (location / "_delta_log").exists():
                raise InputError(
                    f"{path} is a Delta table, whose files include old rows; give it as table:delta.`{path}`"
                )
        pattern = escape_glob(location.uri)  # a name that exists is not a glob, even if it contains brackets
        root = str(location) if location.is_directory() else str(location).rpartition("/")[0]
    elif _GLOB_CHARACTER.search(path):
        pattern, root = location.uri, _GLOB_CHARACTER.split(str(location))[0].rpartition("/")[0]
    else:
        return None
    sizes = {_get_path(file.uri): file.size for file in sorted(location.iterate_files())}
    if is_glob:
        sizes = {file: size for file, size in sizes.items() if not NON_DATA_PATH.search(file.removeprefix(root))}
    if not sizes:
        raise InputError(f"{path} contains no file to read (hidden files and markers such as _SUCCESS are skipped)")
    parent, _, name = root.rpartition("/")
    is_nutgraf_output = name == table_name and HadoopPath(spark, _get_uri(f"{parent}/{RUN_FILE}")).exists()
    if is_nutgraf_output:  # nutgraf writes no rows under such a name, so it is a user's own file
        sizes = {file: size for file, size in sizes.items() if "/_" not in file.removeprefix(root)} or sizes
    return InputFiles(spark, path, pattern, root, location.is_local, is_nutgraf_output, sizes)


def _get_path(uri: str) -> str:
    """Return `uri` without its scheme if that is `file:`, otherwise unchanged."""
    return re.sub("^file:/+", "/", uri)


def _get_uri(path: str) -> str:
    """Return `path` with a scheme; without one, Hadoop would resolve it on its default file system."""
    return f"file:{path}" if path.startswith("/") else path
