"""The files in an output directory that nutgraf wrote. These are the only ones that a run may replace."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from nutgraf.spark.runtime.filesystem import HadoopPath

# Format version 1 lists a table only as a whole, so its files are identified by the exact names that its writers use.
_PART_NAME = r"_SUCCESS|part-\d{5}(-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}[-.]c\d{3})?(\.\w+)?\.(parquet|csv|json)"
_VERSION_1_NAME = re.compile(rf"{_PART_NAME}|\.({_PART_NAME})\.crc")


class Inventory(NamedTuple):
    """Paths relative to an output directory."""

    managed: list[str]  # written by nutgraf
    unmanaged: list[str]


def list_contents(directory: HadoopPath, names: Iterable[str]) -> list[str]:
    """Return the paths, relative to `directory`, of the existing files among or under its children `names`.

    An empty directory is listed too, with a final slash.
    """
    paths = []
    for name in names:
        if (child := directory / name).is_directory():
            paths += [f"{name}/{path}" for path in child.list_descendants() or [""]]
        elif child.exists():
            paths.append(name)
    return sorted(paths)


def classify_contents(directory: HadoopPath, names: Iterable[str], recorded_paths: Collection[str]) -> Inventory:
    """Return the contents of the children `names` of `directory`, split by whether `recorded_paths` covers them."""
    inventory, recorded = Inventory([], []), set(recorded_paths)
    for path in list_contents(directory, names):
        parent, _, name = path.rpartition("/")
        is_managed = path in recorded or (parent in recorded and _VERSION_1_NAME.fullmatch(name))
        (inventory.managed if is_managed else inventory.unmanaged).append(path)
    return inventory


def get_top_level_names(paths: Iterable[str]) -> list[str]:
    """Return the distinct first components of `paths`, except any that would lead outside the output directory."""
    names = dict.fromkeys(path.partition("/")[0] for path in paths)
    return [name for name in names if name.strip(".") and ":" not in name]


def is_table_data(path: str) -> bool:
    """Return whether the relative `path` is a file, and no component after its first starts with "." or "_"."""
    return not re.search(r"/[._]|/$", path)


def group_into_moves(paths: Iterable[str], shared_names: Collection[str]) -> list[str]:
    """Return the paths to rename in order to move the files `paths`.

    A top-level directory moves as a whole, unless it is in `shared_names`, which also hold a user's files. Empty
    directories inside those are omitted.
    """
    moves = (path if (name := path.partition("/")[0]) in shared_names else name for path in paths)
    return [path for path in dict.fromkeys(moves) if not path.endswith("/")]
