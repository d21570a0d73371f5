"""Corpus statistics that the methods use: IDF, and hashes of sentences that recur across stories."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from nutgraf.numeric import npz
from nutgraf.numeric.arrays import BoolArray, FloatArray, HashArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.numeric.package_data import resolve_package_file

FILE_NAME = "background.npz"
FORMAT_VERSION = 1
COMMON_WORDS_FILE = resolve_package_file("text/common_words_en.npz")  # written by scripts/rebuild_common_words.py
_FORMULAIC_STATEMENT = re.compile(r"(?=.+[XFVS])[^IT][^NIT?*]+")


@dataclass(frozen=True)
class CorpusStatistics:
    """The corpus's document count, the document frequency of each stem, and its boilerplate sentences."""

    document_count: int
    stem_keys: HashArray  # ascending; see `lexicon.hash_string`
    document_frequencies: IntArray  # document frequencies, aligned with `stem_keys`
    boilerplate_hashes: HashArray  # ascending; see `Cluster.sentence_hashes`

    def compute_idf(self, stem_keys: HashArray) -> FloatArray:
        """Return log((N + 1) / df) for each hash in `stem_keys`; an unknown stem has df = 1."""
        return self._idf.take(_find_keys(self.stem_keys, stem_keys))

    @cached_property
    def _idf(self) -> FloatArray:
        """Return the IDF of each of `stem_keys`, and last that of an unknown stem."""
        return np.log((self.document_count + 1) / np.append(self.document_frequencies, 1))

    def is_boilerplate(self, sentence_hashes: HashArray) -> BoolArray:
        """Return a mask of the `sentence_hashes` that are in `boilerplate_hashes`."""
        return _find_keys(self.boilerplate_hashes, sentence_hashes) >= 0

    def save(self, file: IO[bytes]) -> None:
        """Write the statistics to `file` in the versioned `.npz` format."""
        np.savez(
            file,
            format_version=FORMAT_VERSION,
            documents=self.document_count,
            stem_keys=self.stem_keys,
            stem_documents=self.document_frequencies,
            recurring=self.boilerplate_hashes,
        )


def is_formulaic_statement(tags: str) -> bool:
    """Return whether a recurring sentence with the tag string `tags` is news, as "Nobody was hurt." is in many stories.

    Such a sentence has a finite verb. Boilerplate has none, or names someone, or addresses the reader, or refers to
    the page as "this".
    """
    return bool(_FORMULAIC_STATEMENT.fullmatch(tags))


@kernel
def _find_keys(sorted_keys: HashArray, query_keys: HashArray) -> IntArray:
    """Return the index in `sorted_keys` of each of `query_keys`, or -1 if it is absent."""
    indices, size = np.zeros(len(query_keys), np.int64), len(sorted_keys)
    while size > 1:  # the binary searches advance together, so that their memory reads overlap
        half = size // 2
        for i, key in enumerate(query_keys):
            indices[i] += half * (sorted_keys[indices[i] + half] <= key)
        size -= half
    for i, key in enumerate(query_keys):
        indices[i] = indices[i] if size and sorted_keys[indices[i]] == key else -1
    return indices


def resolve_statistics_file(path: str) -> Path:
    """Return the statistics file that `path` names: `FILE_NAME` inside it if it is a directory, otherwise itself."""
    return npz.resolve_artifact_file(path, FILE_NAME)


def load_statistics(path: str) -> CorpusStatistics:
    """Load the statistics at `path`, an output directory of `nutgraf stats` or the `.npz` file in it.

    Raise `InputError` if the file is missing, invalid or of a newer format version.
    """
    error_message = (
        f"`stats` path {path!r} contains no statistics: expected {FILE_NAME}, "
        "or an output directory of `nutgraf stats` that contains it"
    )
    return npz.load_npz(resolve_statistics_file(path), FORMAT_VERSION, _deserialize_statistics, error_message)


@cache
def load_common_words() -> CorpusStatistics:
    """Return the document frequencies of the common lower-case words of English news."""
    return load_statistics(str(COMMON_WORDS_FILE))


def _deserialize_statistics(arrays: Mapping[str, Any]) -> CorpusStatistics:
    """Build the statistics from the `arrays` that `CorpusStatistics.save` wrote."""
    return CorpusStatistics(
        int(arrays["documents"]), arrays["stem_keys"], arrays["stem_documents"], arrays["recurring"]
    )
