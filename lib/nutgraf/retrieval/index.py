"""The Tantivy index of a set of finished runs. It is a cache, outside their directories, and is rebuilt if lost."""

import json
import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer
import tantivy

from nutgraf import __version__, outputs
from nutgraf.cache_directory import get_cache_directory
from nutgraf.errors import JobError
from nutgraf.outputs import OutputPath
from nutgraf.retrieval.stories import iterate_latest_stories
from nutgraf.retrieval.terms import extract_terms, make_term

INDEX_FORMAT_VERSION = 1
TEXT_FIELD = "text"  # the headline, titles, summary and all keywords
# Each of these fields holds a story's first keywords, so a keyword scores in more fields the higher it ranks.
KEYWORD_COUNTS_BY_FIELD = {f"keywords_{count}": count for count in (10, 20, 40, 80, 160)}
MAX_CACHED_INDEXES = 4
_MAX_TITLES = 50
_METADATA_FILE = "nutgraf.json"
_STAGING_PREFIX = "staging-"
_ABANDONED_AFTER_SECONDS = 24 * 3600


class StoryIndex(NamedTuple):
    """An open index. A document stores `row`, a JSON array of its run's index and its `summaries` row."""

    tantivy_index: tantivy.Index
    output_directories: list[OutputPath]  # by run index
    language_codes: list[str]  # the one with the most stories first
    has_updates: bool  # some run is of `update`


def open_index(output_directories: Sequence[OutputPath]) -> StoryIndex:
    """Return the index of the finished runs in `output_directories`, building it unless the cache has it.

    Raises InputError if a directory has no readable summaries, and JobError if the cache cannot be written.
    """
    runs_by_path = {_resolve_path(path): (path, outputs.read_run(path)) for path in output_directories}
    paths = sorted(runs_by_path, key=lambda path: (runs_by_path[path][1].get("started", ""), path))
    directories, runs = ([runs_by_path[path][column] for path in paths] for column in (0, 1))
    file_names = [[file.name for file in outputs.list_table_files(directory, "summaries")] for directory in directories]
    identity = INDEX_FORMAT_VERSION, __version__, version("tantivy"), Stemmer.version(), paths, runs, file_names
    index_directory = get_cache_directory() / "search" / sha256(json.dumps(identity).encode()).hexdigest()[:32]
    try:
        index, language_codes = _load_index(index_directory)
    except OSError, ValueError:  # absent or damaged
        _build_index(directories, index_directory)
        index, language_codes = _load_index(index_directory)
    return StoryIndex(index, directories, language_codes, any(run.get("job") == "update" for run in runs))


def convert_date_to_day(iso_date: str) -> int:
    """Return the value that stands for `iso_date`, which is YYYY-MM-DD, in the fields `first_day` and `last_day`."""
    return date.fromisoformat(iso_date).toordinal()


def _resolve_path(path: OutputPath) -> str:
    """Return `path` as a string: absolute and with symbolic links resolved if it is a local `Path`."""
    return str(path.resolve() if isinstance(path, Path) else path)


def _load_index(index_directory: Path) -> tuple[tantivy.Index, list[str]]:
    """Return the index in `index_directory` and its language codes, and mark it as recently used."""
    language_codes = json.loads((index_directory / _METADATA_FILE).read_bytes())
    os.utime(index_directory)
    return tantivy.Index.open(str(index_directory)), language_codes


def _build_index(output_directories: Sequence[OutputPath], index_directory: Path) -> None:
    """Index the stories of `output_directories`, and move the result atomically to `index_directory`."""
    index_directory.parent.mkdir(exist_ok=True)
    shutil.rmtree(index_directory, ignore_errors=True)
    _evict_indexes(index_directory.parent)
    with tempfile.TemporaryDirectory(prefix=_STAGING_PREFIX, dir=index_directory.parent) as staging_directory:
        index = tantivy.Index(_build_schema(), staging_directory)
        writer = index.writer(num_threads=1)  # one thread keeps the documents, and so ties, in order
        language_counts: Counter[str] = Counter()
        for run_index, row, titles in iterate_latest_stories(output_directories):
            language_counts[row["language"]] += 1
            writer.add_document(_build_document(run_index, row, titles))
        try:
            writer.commit()
            writer.wait_merging_threads()
        except ValueError as error:
            raise JobError(f"cannot write the search index in {index_directory.parent}: {error}") from None
        Path(staging_directory, _METADATA_FILE).write_text(
            json.dumps([code for code, _ in language_counts.most_common()])
        )
        with suppress(OSError):  # another process has built the same index meanwhile
            os.rename(staging_directory, index_directory)


def _evict_indexes(cache_directory: Path) -> None:
    """Delete the least recently used indexes in `cache_directory` to leave room for one, and abandoned builds."""
    with suppress(FileNotFoundError):  # another process is evicting too
        kept_count = 0
        for directory in sorted(cache_directory.iterdir(), key=os.path.getmtime, reverse=True):
            if directory.name.startswith(_STAGING_PREFIX):
                is_evicted = time.time() - os.path.getmtime(directory) > _ABANDONED_AFTER_SECONDS
            else:
                kept_count += 1
                is_evicted = kept_count >= MAX_CACHED_INDEXES
            if is_evicted:
                shutil.rmtree(directory, ignore_errors=True)


def _build_schema() -> tantivy.Schema:
    """Return the index schema. Text fields hold terms that are already analysed, separated by spaces."""
    builder = tantivy.SchemaBuilder()
    for name in (TEXT_FIELD, *KEYWORD_COUNTS_BY_FIELD):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in ("first_day", "last_day"):
        builder.add_integer_field(name, fast=True)
    return builder.add_bytes_field("row", stored=True).build()


def _build_document(run_index: int, row: Mapping[str, Any], titles: Sequence[str]) -> tantivy.Document:
    """Return the document of the `summaries` `row` of the run `run_index`, whose articles have `titles`."""
    language_code = row["language"]
    distinct_titles = list(dict.fromkeys([row["headline"] or "", *titles]))[:_MAX_TITLES]
    text_terms = extract_terms("\n".join([*distinct_titles, row["summary"]]), language_code)
    keyword_terms = [make_term(word, language_code) for word in row["keywords"] or ()]
    document = tantivy.Document()
    document.add_text(TEXT_FIELD, " ".join(text_terms + keyword_terms))
    # Format version 1 has no keywords. Its own terms take their place, or it would always rank below later outputs.
    ranked_terms = keyword_terms or [term for term, _ in Counter(text_terms).most_common()]
    for name, count in KEYWORD_COUNTS_BY_FIELD.items():
        document.add_text(name, " ".join(ranked_terms[:count]))
    if row["first_date"]:
        document.add_integer("first_day", convert_date_to_day(row["first_date"]))
        document.add_integer("last_day", convert_date_to_day(row["last_date"]))
    document.add_bytes("row", json.dumps([run_index, row], separators=(",", ":")).encode())
    return document
