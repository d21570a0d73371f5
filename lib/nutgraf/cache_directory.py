"""The user's cache directory, and the installation's own directory of precompiled files."""

import os
import tempfile
from functools import cache
from pathlib import Path

# Inside the package, so that it is copied with any environment or image. Only `nutgraf precompile` writes it.
PRECOMPILED_DIRECTORY = Path(__file__).with_name("_precompiled")


@cache
def get_cache_directory() -> Path:
    """Return a cache directory that only the current user can write, creating it if needed.

    It holds compiled kernels, converted vectors and search indexes. numba loads code from it, so a directory that
    another user can write is skipped. If neither the user's cache nor its fallback in the temporary directory is
    usable, the result is a new temporary directory.
    """
    cache_home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for directory in (Path(cache_home, "nutgraf"), Path(tempfile.gettempdir(), f"nutgraf-{os.getuid()}")):
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = directory.stat()
        except OSError:
            continue
        if status.st_uid == os.getuid() and not status.st_mode & 0o022 and os.access(directory, os.W_OK):
            return directory
    return Path(tempfile.mkdtemp(prefix="nutgraf-"))


def find_precompiled_file(relative_path: str) -> Path | None:
    """Return the file `relative_path` of PRECOMPILED_DIRECTORY, or None if it is absent or another user can write it.

    The owner of the package's directory is trusted like the current user, since that user's code is already running.
    """
    paths = [PRECOMPILED_DIRECTORY / path for path in (Path(relative_path), *Path(relative_path).parents)]
    try:
        trusted_owners = os.getuid(), PRECOMPILED_DIRECTORY.parent.stat().st_uid
        statuses = [path.stat() for path in paths]
    except OSError:
        return None
    return paths[0] if all(s.st_uid in trusted_owners and not s.st_mode & 0o022 for s in statuses) else None
