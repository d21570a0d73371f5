"""The `state` directory of `update`, which is all that the next run reads.

It holds state.json (the format version, the settings and the clock), stems.parquet (`History.stems`), and two Parquet
tables: `stories`, with a row for each open story, and `fingerprints`, with a row for each recent article.
"""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from nutgraf.clustering import profiles
from nutgraf.clustering.history import STEM_SCHEMA, History
from nutgraf.errors import InputError
from nutgraf.spark.runtime.errors import SPARK_ERRORS
from nutgraf.spark.runtime.filesystem import HadoopPath, escape_glob

DIRECTORY_NAME = "state"
FORMAT_VERSION = 1
STORY_SCHEMA = f"cluster_id string, created long, first_date string, last_day int, content binary, {profiles.SCHEMA}"
_TABLE_SCHEMAS = {"stories": STORY_SCHEMA, "fingerprints": "fingerprint long, cluster_id string, last_day int"}
# Nearly all of the bytes are hashes or already compressed.
_WRITE_OPTIONS = {"compression": "none", "parquet.enable.dictionary": "false"}
_HEADER_FILE, _STEM_FILE = "state.json", "stems.parquet"


class StoryState(NamedTuple):
    history: History
    stories: DataFrame
    fingerprints: DataFrame


def read_state(spark: SparkSession, previous: str, settings: Mapping[str, Any]) -> StoryState:
    """Return the state in the output directory `previous`.

    Raises InputError if it is missing, damaged or of a newer format, or if it was written with other `settings`.
    """
    directory = HadoopPath(spark, previous) / DIRECTORY_NAME
    if not (directory / _HEADER_FILE).exists():
        raise InputError(
            f"`previous` {previous} has no {DIRECTORY_NAME}/{_HEADER_FILE}; name the output of a finished `update`"
        )
    try:
        header = json.loads((directory / _HEADER_FILE).read_bytes())
        if header["format_version"] > FORMAT_VERSION:
            raise InputError(f"{directory} was written by a newer nutgraf; upgrade to read it")
        _check_settings(previous, header["settings"], settings)
        stems = pq.read_table(pa.BufferReader((directory / _STEM_FILE).read_bytes())).cast(STEM_SCHEMA)
        history = History(
            settings["window"], int(header["articles"]), int(header["day"]), header["has_dates"], 0, stems
        )
        tables = {name: _read_table(spark, directory, name) for name in _TABLE_SCHEMAS}
        for name, table in tables.items():
            if (row_count := table.count()) != header[name]:
                raise ValueError(f"{name} has {row_count:,} rows, not {header[name]:,}")
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OSError, *SPARK_ERRORS) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{directory} is damaged ({cause}); restore it, or run that day again") from None
    return StoryState(history, **tables)


def write_state(directory: HadoopPath, state: StoryState, settings: Mapping[str, Any]) -> int:
    """Write `state` and the `settings` that it depends on to the new `directory`; return the number of open stories."""

    def write_table(name: str) -> int:
        table: DataFrame = getattr(state, name)
        table.write.options(**_WRITE_OPTIONS).parquet((directory / name).uri)
        return _read_table(table.sparkSession, directory, name).count()

    with ThreadPoolExecutor() as pool:
        row_counts = dict(zip(_TABLE_SCHEMAS, pool.map(write_table, _TABLE_SCHEMAS), strict=True))
    history, stream = state.history, pa.BufferOutputStream()
    pq.write_table(history.stems, stream, use_dictionary=["documents", "last_day"])
    (directory / _STEM_FILE).write_bytes(stream.getvalue().to_pybytes())
    clock = {"articles": history.article_count, "day": history.day, "has_dates": history.has_dates}
    header = {"format_version": FORMAT_VERSION, "settings": dict(settings), **clock, **row_counts}
    (directory / _HEADER_FILE).write_bytes(json.dumps(header, indent=2).encode() + b"\n")
    return row_counts["stories"]


def _read_table(spark: SparkSession, directory: HadoopPath, name: str) -> DataFrame:
    return spark.read.schema(_TABLE_SCHEMAS[name]).parquet(escape_glob((directory / name).uri))


def _check_settings(previous: str, stored: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    """Raise InputError for the first of `settings` that differs from `stored`, those of the directory `previous`."""
    for name, value in settings.items():
        if stored[name] == value:
            continue
        if name == "has_cluster_ids":
            problem = (
                "had a cluster_id column, and this one has none"
                if stored[name]
                else ("had no cluster_id column, and this one has; give `columns` cluster_id= to leave it unread")
            )
            raise InputError(f"the input of {previous} {problem}")
        stored_text, text = (str(v) if v else "unset" for v in (stored[name], value))
        raise InputError(
            f"`{name}` is {text}, but was {stored_text} for {previous}; keep it so, or start again without `previous`"
        )
