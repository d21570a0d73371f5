"""The settings of each job. A field is a flag or a positional argument; a nested dataclass is a group of flags."""

from dataclasses import dataclass, field

from nutgraf.errors import InputError
from nutgraf.schema.language_codes import require_language_code
from nutgraf.settings.declaration import declare_argument, declare_option, validate_fields
from nutgraf.settings.reading import ReadOptions
from nutgraf.settings.summary import MAX_WORDS, Settings, declare_language

INPUT_HELP = "a file, a directory, a glob or table:NAME"
_REFERENCES_HELP = "a table of cluster_id and text, with a row for each reference"


@dataclass(frozen=True, kw_only=True)
class JobSettings:
    """The settings of every Spark job. Construction raises InputError for an invalid value."""

    output: str = declare_argument("the directory to write, on any file system that Spark reaches")
    overwrite: bool = declare_option(False, "replace an earlier result, once this one is complete")
    reading: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        validate_fields(self)
        if hasattr(self, "language"):
            object.__setattr__(self, "language", require_language_code(self.language))

    @property
    def table_format(self) -> str:
        """The name, in `nutgraf.spark.writers.WRITERS`, of the format of the output tables."""
        return getattr(self, "format", "parquet")


@dataclass(frozen=True, kw_only=True)
class TableJobSettings(JobSettings):
    """The settings of a job whose result is a set of tables."""

    format: str = declare_option("parquet", "of the tables")


@dataclass(frozen=True, kw_only=True)
class SummarizeSettings(TableJobSettings):
    input: str = declare_argument(INPUT_HELP)
    summary: Settings = field(default_factory=Settings)
    queries: str | None = declare_option(None, "cluster_id and query; a cluster with none gets no query", "FILE")
    references: str | None = declare_option(None, "cluster_id and text, to score the summaries with ROUGE", "FILE")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.summary.query is not None and self.queries is not None:
            raise InputError("give `query`, for all clusters, or `queries`, for each its own, not both")


@dataclass(frozen=True, kw_only=True)
class ArchiveSettings(TableJobSettings):
    """The settings of `stories` and `stats`."""

    input: str = declare_argument(INPUT_HELP)
    language: str | None = declare_language()


@dataclass(frozen=True, kw_only=True)
class EmbedSettings(JobSettings):
    input: str = declare_argument(INPUT_HELP)
    language: str | None = declare_language()
    dimensions: int = declare_option(100, "the length of a vector", minimum=8, maximum=1000)
    window: int = declare_option(5, "the number of words on each side that predict a word", minimum=1, maximum=100)
    min_count: int = declare_option(5, "leave out words that occur fewer times", minimum=1)
    epochs: int = declare_option(5, "passes over the text", minimum=1, maximum=1000)
    threads: int | None = declare_option(
        None, "only 1 gives the same vectors on every run (default: the driver's cores)", minimum=1, maximum=256
    )


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(TableJobSettings):
    summaries: str = declare_argument("the output of `summarize`, or a table of cluster_id, system and text")
    references: str = declare_argument(_REFERENCES_HELP)
    words: int | None = declare_option(
        None,
        "score only the first N words of each summary and reference; 0 for all "
        f"(default: the budget of a nutgraf run, or else {Settings.words})",
        minimum=0,
        maximum=MAX_WORDS,
    )
    language: str | None = declare_option(
        None, "such as fr or zh (default: the summaries' language column, or else English)", "CODE"
    )

    def __post_init__(self) -> None:
        validate_fields(self)  # ROUGE also accepts the codes of languages that cannot be summarized


@dataclass(frozen=True, kw_only=True)
class TrainSettings(JobSettings):
    input: str = declare_argument(INPUT_HELP)
    references: str = declare_argument(_REFERENCES_HELP)
    queries: str | None = declare_option(None, "cluster_id and query, where the references answer one", "FILE")
    previous: str | None = declare_option(
        None, "each cluster's earlier articles, where the references say only what is new", "FILE"
    )
    words: int | None = declare_option(
        None, "the budget to cross-validate at (default: each cluster's references')", minimum=1, maximum=MAX_WORDS
    )
    language: str | None = declare_language()
    stats: str | None = declare_option(None, "an archive's statistics from `stats`", "DIR")
    model: str | None = declare_option(None, "the model to start from (default: the packaged one)", "PATH")
    from_scratch: bool = declare_option(False, "start from no model; this needs hundreds of clusters")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model is not None and self.from_scratch:
            raise InputError("give `model` or `from_scratch`, not both")
