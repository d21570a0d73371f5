"""The settings that determine a summary. Each is a flag, a key of the TOML file and a keyword argument."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from nutgraf.settings.declaration import declare_option

MAX_WORDS = 10_000


def declare_language() -> Any:
    """Return the dataclass field of the `language` setting, which several jobs have."""
    return declare_option(None, "the articles' language, such as en or zh (default: identified)", "CODE")


@dataclass(frozen=True)
class Settings:
    """Build one with `nutgraf.pipeline.load_settings`. The field names are keys of `settings` in run.json."""

    methods: tuple[str, ...] = ("learned",)
    words: int = declare_option(100, "the maximum length of a summary", minimum=1, maximum=MAX_WORDS)
    query: str | None = declare_option(None, "favour sentences about this", "TEXT")
    language: str | None = declare_language()
    verbatim: bool = declare_option(False, "print sentences whole, with nothing trimmed")
    solver: Literal["native", "pulp"] = declare_option("native", "both are exact; pulp is far slower")
    vectors: str | None = declare_option(None, "word2vec, GloVe or fastText vectors, or the output of `embed`", "PATH")
    model: str | None = declare_option(None, "concept weights from `train`", "PATH")
    stats: str | None = declare_option(None, "an archive's statistics from `stats`", "DIR")
    parameters: Mapping[str, Any] = field(default_factory=dict)  # by method name: its frozen dataclass
