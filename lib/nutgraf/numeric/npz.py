"""Versioned `.npz` files, the storage format of models and corpus statistics."""

import zipfile
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from nutgraf.errors import InputError


def resolve_artifact_file(path: str, file_name: str) -> Path:
    """Return the path of `file_name` in `path` if that is a directory, such as a job's output; otherwise `path`."""
    return Path(path, file_name) if Path(path).is_dir() else Path(path)


def load_npz[T](file: Path, max_version: int, build: Callable[[Mapping[str, Any]], T], error_message: str) -> T:
    """Return `build(arrays)` for the arrays in `file`, cached until the file is modified.

    Raises InputError with `error_message` if the file is missing or invalid, and with advice to upgrade if its
    `format_version` exceeds `max_version`.
    """
    try:
        return _load_cached(file, file.stat().st_mtime_ns, max_version, build)
    except InputError:
        raise
    except OSError, ValueError, TypeError, KeyError, IndexError, EOFError, zipfile.BadZipFile:
        raise InputError(error_message) from None


@lru_cache(maxsize=4)
def _load_cached(
    file: Path, modification_time: int, max_version: int, build: Callable[[Mapping[str, Any]], Any]
) -> Any:
    """Return `build(arrays)` for the arrays in `file`. `modification_time` is only part of the cache key."""
    with np.load(file) as arrays:
        if arrays["format_version"] > max_version:
            raise InputError(f"{file} was written by a newer nutgraf; upgrade to read it")
        return build(arrays)
