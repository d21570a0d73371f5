"""One short, faithful summary per news story, each sentence traceable to its article."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nutgraf.api import summarize, timeline
    from nutgraf.dataframes.api import group_stories, summarize_stories
    from nutgraf.errors import InputError
    from nutgraf.evaluation import rouge
    from nutgraf.retrieval.api import search
    from nutgraf.schema.records import Sentence, Summary
    from nutgraf.schema.timelines import Timeline, TimelineEntry

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Sentence",
    "Summary",
    "Timeline",
    "TimelineEntry",
    "group_stories",
    "rouge",
    "search",
    "summarize",
    "summarize_stories",
    "timeline",
]

# Loaded on first use, so that `nutgraf --help` does not wait for NumPy and numba.
_DEFINING_MODULES = {
    "summarize": "api",
    "group_stories": "dataframes.api",
    "summarize_stories": "dataframes.api",
    "search": "retrieval.api",
    "timeline": "api",
    "Timeline": "schema.timelines",
    "TimelineEntry": "schema.timelines",
    "rouge": "evaluation",
    "InputError": "errors",
    "Sentence": "schema.records",
    "Summary": "schema.records",
}


def __getattr__(name: str) -> Any:
    if name not in _DEFINING_MODULES:
        raise AttributeError(f"module 'nutgraf' has no attribute {name!r}")
    return getattr(import_module(f"nutgraf.{_DEFINING_MODULES[name]}"), name)
