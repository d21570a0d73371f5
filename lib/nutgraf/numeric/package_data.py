"""Packaged data files, which must be real files to be memory-mapped, even if nutgraf is imported from a zip."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from nutgraf.cache_directory import find_precompiled_file, get_cache_directory


@cache
def resolve_package_file(relative_path: str) -> Path:
    """Return a file with the content of `relative_path` in the nutgraf package, extracted once if that is a zip."""
    resource = files("nutgraf").joinpath(relative_path)
    if isinstance(resource, Path):
        return resource
    data = resource.read_bytes()
    return get_cached_file(sha256(data).hexdigest(), resource.name, lambda path: path.write_bytes(data))


def get_cached_file(version: str, name: str, write_file: Callable[[Path], object]) -> Path:
    """Return the precompiled or cached path of `version` of the file `name`, which `write_file(path)` creates once."""
    file_name = f"{sha256(version.encode()).hexdigest()[:20]}-{name}"
    target = find_precompiled_file(file_name) or get_cache_directory() / file_name
    if not target.exists():
        with tempfile.TemporaryDirectory(dir=target.parent) as directory:
            write_file(Path(directory, name))
            os.replace(Path(directory, name), target)
    return target
