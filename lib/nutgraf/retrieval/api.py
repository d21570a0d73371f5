"""`nutgraf.search`."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa

from nutgraf.errors import InputError
from nutgraf.retrieval.index import open_index
from nutgraf.retrieval.ranking import rank_stories
from nutgraf.retrieval.stories import get_result_columns
from nutgraf.schema.arrow_types import parse_schema
from nutgraf.schema.notebook import attach_story_view
from nutgraf.settings.search import SearchSettings

type LocalPath = str | os.PathLike[str]


def search(
    output_directory: LocalPath | Iterable[LocalPath],
    query: str,
    top: int = 10,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
) -> pd.DataFrame:
    """Return the `top` stories that best match `query` in `output_directory`, one local output or a list of them.

    The result has rows of `summaries`, best first, with their score as `relevance` and the row's directory as
    `output`; it is empty if nothing matches. `since` and `until` keep the stories that ran on any day between them.
    Raises InputError for an invalid argument, or a directory that holds no finished summaries.
    """
    settings = SearchSettings(query=query, top=top, since=since, until=until)  # type: ignore[arg-type]
    is_collection = isinstance(output_directory, Iterable) and not isinstance(output_directory, str)
    paths = list(output_directory) if is_collection else [output_directory]  # type: ignore[arg-type]
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("output_directory must be the path of a finished run, or a non-empty list of such paths")
    story_index = open_index(list(map(Path, paths)))  # type: ignore[arg-type]
    schema = parse_schema(f"{get_result_columns(story_index.has_updates)}, output string")
    return attach_story_view(pa.Table.from_pylist(rank_stories(story_index, settings).rows, schema).to_pandas())
