"""The report's description of a run: its counts, timings and settings, with no directory name."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_DIRECTORY = re.compile(r"(?<![^\s'\"(=])(?:\w+:)?/+(?:[^/\s]+/)+(?=[^/\s])")
_PATH_SETTINGS = {"model", "previous", "queries", "references", "stats", "vectors"}
_LABELS = {
    "records": "Records read",
    "used": "Used as articles",
    "duplicate": "Dropped as duplicates",
    "clusters": "Stories",
    "ok": "Summaries made",
    "empty": "Summaries left empty",
    "failed": "Summaries failed",
    "summaries": "Summaries attempted",
}


def get_file_name(path: str) -> str:
    """Return the last component of `path`. Reports are shared, so the full input path appears only in run.json."""
    return path.rstrip("/").rpartition("/")[2]


def remove_directories(text: str, run: Mapping[str, Any]) -> str:
    """Return the message `text` with each absolute path as its file name. `run` is the content of run.json."""
    for entry in run["inputs"]:  # a pattern cannot tell where a path with spaces ends
        if "/" in (path := entry["path"].rstrip("/")):
            text = text.replace(path, get_file_name(path))
    return _DIRECTORY.sub("", text)


def capitalize_first_letter(text: str) -> str:
    """Return `text` with its first character in upper case and the others unchanged."""
    return text[:1].upper() + text[1:]


def build_run_tables(run: Mapping[str, Any]) -> list[tuple[str, str, list[tuple[str, Any]]]]:
    """Return (key, title, rows) for the counts, timings and settings of `run`, the content of run.json.

    A row is (label, value). A nested count, such as rejections by reason, is a separate table. Empty tables are
    omitted.
    """
    nested_counts = {name: entry for name, entry in run["counts"].items() if isinstance(entry, Mapping)}
    tables = {
        "counts": [(_format_label(name), count) for name, count in run["counts"].items() if name not in nested_counts],
        **{
            name: [(capitalize_first_letter(remove_directories(key, run)), count) for key, count in entry.items()]
            for name, entry in nested_counts.items()
        },
        "timings": [(_format_label(step), f"{seconds:,.1f} s") for step, seconds in run["timings"].items()],
        "settings": list(_flatten_settings(run["settings"])),
    }
    return [(key, _format_label(key), rows) for key, rows in tables.items() if rows]


def _flatten_settings(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield (`prefix` plus dotted name, display text) for each value in the nested `settings` that is not None.

    A boolean is "yes" or "no", a path setting is its file name, and the key `parameters` is omitted from the name.
    """
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flatten_settings(value, prefix if name == "parameters" else f"{prefix}{name}.")
        elif isinstance(value, bool):
            yield prefix + name, "yes" if value else "no"
        elif name in _PATH_SETTINGS and isinstance(value, str):
            yield prefix + name, get_file_name(value)
        elif value is not None:
            yield prefix + name, ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value) or "none"


def _format_label(key: str) -> str:
    """Return the display label for `key`, a key of run.json."""
    return _LABELS.get(key) or capitalize_first_letter(key.replace("_", " "))
