"""Detection of an output that a later run would read as input, or that would replace an input."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.storage.manifest import InputSource

_INNERMOST_BRACES = re.compile(r"(?<!\\)\{([^{}]*)\}")


def has_overlap(source: InputSource, directory: HadoopPath, names: Iterable[str]) -> bool:
    """Return whether one of the children `names` of `directory` is inside `source`, or contains a part of it."""
    names = list(names)
    prefixes = tuple(f"{(directory / name).uri}/" for name in names)
    if any(f"{file.uri}/".startswith(prefixes) for file in source.files):
        return True
    patterns = {
        _resolve_uri(uri) for path in source.paths for uri in (path.uri, *_expand_braces(path.uri.replace("[^", "[!")))
    }
    targets = [_resolve_uri(directory.uri) / name for name in names]
    return any(_is_nested(pattern, target) for pattern in patterns for target in targets)


def _is_nested(pattern: PurePosixPath, target: PurePosixPath) -> bool:
    """Return whether `pattern` and `target` are nested in either order, or `target` is in a match of `pattern`."""
    if target.is_relative_to(pattern) or pattern.is_relative_to(target):
        return True
    return PurePosixPath(*target.parts[: len(pattern.parts)]).full_match(str(pattern).replace("**", "*"))


def _expand_braces(pattern: str) -> Iterator[str]:
    """Yield the globs that the Hadoop glob `pattern` stands for, one for each choice among its `{a,b}` groups."""
    if not (match := _INNERMOST_BRACES.search(pattern)):
        yield pattern
        return
    for alternative in match[1].split(","):
        yield from _expand_braces(pattern[: match.start()] + alternative + pattern[match.end() :])


def _resolve_uri(uri: str) -> PurePosixPath:
    """Return `uri` in a form for comparison, with symbolic links resolved if it is local."""
    return PurePosixPath(os.path.realpath(uri.removeprefix("file:")) if uri.startswith("file:") else f"/{uri}")
