"""Access to finished output directories from the command line. Only a remote one starts a JVM."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def open_output_directories(job_name: str, paths: Sequence[str]) -> Iterator[list[Any]]:
    """Yield a `Path` for each of `paths` or, if any is a URI, `HadoopPath`s in a Spark session named `job_name`.

    A path that exists locally is always a `Path`.
    """
    if not any(re.match(r"[a-zA-Z][\w+.-]+:/", path) for path in paths):
        yield list(map(Path, paths))
        return
    from nutgraf.spark.runtime.filesystem import HadoopPath
    from nutgraf.spark.runtime.session import open_session

    with open_session(job_name) as spark:
        yield [Path(path) if Path(path).exists() else HadoopPath(spark, path) for path in paths]
