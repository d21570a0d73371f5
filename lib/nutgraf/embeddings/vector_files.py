"""Conversion of users' word vectors to a single file that every worker memory-maps.

The file is a `.npy` of records `(key, vector)`, sorted by the hash of the word. Its first record stores the format
version as its key.
"""

import lzma
import os
import re
import tempfile
import zlib
from array import array
from collections.abc import Iterable
from hashlib import sha256
from importlib.util import find_spec
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nutgraf.cache_directory import get_cache_directory
from nutgraf.errors import InputError
from nutgraf.numeric.arrays import FloatArray
from nutgraf.text.lexicon import hash_string

FORMAT_VERSION = 1
FILE_NAME = "vectors.bin"  # what `nutgraf embed` writes

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_CHUNK_ROWS = 100_000
_MAX_LINE_BYTES = 1 << 16  # of the lines that identify the format; a binary file may have no line break
_NUMBER_PATTERN = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+|nan|inf)(e[-+]?\d+)?", re.IGNORECASE)
_EXTRA_COMPONENT_PATTERN = re.compile(rb" -?\d+\.\d{3,}(e[-+]?\d+)?$")


def require_gensim(feature: str) -> None:
    """Raise InputError, naming `feature` and the install commands, unless the gensim extra is installed."""
    if not find_spec("gensim"):
        raise InputError(
            f"{feature} needs gensim; run `scripts/setup.sh gensim` in a nutgraf checkout, "
            "or `conda install -c conda-forge gensim` in a conda environment with Python 3.14"
        )


def prepare_vector_file(path: str | os.PathLike[str]) -> Path:
    """Return the path of a memory-mappable version of `path`, converting it into the cache directory once.

    `path` is a word2vec, GloVe or fastText file, an output directory of `nutgraf embed`, or an already converted file,
    whose own path is returned. Raises InputError if it is missing or invalid.
    """
    source = Path(path, FILE_NAME) if Path(path).is_dir() else Path(path)
    if not source.is_file():
        raise InputError(f"`vectors` {path}: no such file")
    with source.open("rb") as file:
        if file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX:
            return source
    status = source.stat()
    identity = f"{source.resolve()} {status.st_size} {status.st_mtime_ns} {FORMAT_VERSION}"
    target = get_cache_directory() / f"vectors-{sha256(os.fsencode(identity)).hexdigest()[:20]}.npy"
    if not target.exists():
        words, vectors = _read_vectors(source)
        if not words or not vectors.size:
            raise InputError(f"`vectors` {path}: the file contains no vectors")
        _write_records(words, vectors, target)
    return target


def open_prepared(file: Path) -> NDArray[Any]:
    """Return the memory-mapped (key, vector) records of `file`, a result of `prepare_vector_file`.

    The version record is excluded. Raises InputError if the file is invalid or has a newer format version.
    """
    try:
        records = np.load(file, mmap_mode="r")
        version = records["key"][0]
    except ValueError, IndexError:
        raise InputError(f"`vectors` {file}: not a word2vec, GloVe or fastText file") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{file} was written by a newer nutgraf; upgrade to read it")
    return np.asarray(records[1:])


def _read_vectors(source: Path) -> tuple[list[str], FloatArray]:
    """Return the words of the vector file `source` and one vector per word. Raises InputError if it is invalid."""
    require_gensim("`vectors`")
    from gensim.models import KeyedVectors, fasttext
    from smart_open import open as open_compressed

    try:
        with open_compressed(source, "rb") as file:
            lines = (line for line in file if line.strip())
            first_line = file.readline(_MAX_LINE_BYTES)
            fields = first_line.split()
            if first_line.startswith(_FASTTEXT_MAGIC):
                model = fasttext.load_facebook_vectors(str(source))
            elif len(fields) == 2 and all(map(bytes.isdigit, fields)):  # a word2vec header
                word_count, dimension_count = map(int, fields)
                second_line = file.readline(_MAX_LINE_BYTES)
                if _count_vector_fields(second_line) < dimension_count:
                    model = KeyedVectors.load_word2vec_format(source, binary=True, unicode_errors="replace")
                else:
                    words, vectors = _parse_rows(islice(chain([second_line], lines), word_count), dimension_count)
                    if len(words) < word_count:
                        raise ValueError(f"the header declares {word_count} rows, but there are {len(words)}")
                    return words, vectors
            else:
                return _parse_rows(chain([first_line], lines), _count_vector_fields(first_line))
    except (ValueError, EOFError, OSError, TypeError, NotImplementedError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"`vectors` {source}: not a word2vec, GloVe or fastText file ({error})") from None
    return [word for word in model.index_to_key if word is not None], model.vectors


def _count_vector_fields(line: bytes) -> int:
    """Return the number of numeric fields that end the text row `line`, excluding its first field."""
    return len(list(takewhile(_NUMBER_PATTERN.fullmatch, reversed(line.rstrip().split(b" ")[1:]))))


def _parse_rows(lines: Iterable[bytes], dimension_count: int) -> tuple[list[str], FloatArray]:
    """Return the words and vectors of text `lines`, each a word, which may contain spaces, and then its components.

    Raises ValueError unless every line ends in `dimension_count` numbers.
    """
    if not dimension_count:
        raise ValueError("the first row has no vector")
    words: list[str] = []
    components = array("f")
    for line in lines:
        word, *fields = line.rstrip().rsplit(b" ", dimension_count)
        # A word that ends in a number with three or more decimals is a row with too many components.
        if len(fields) < dimension_count or _EXTRA_COMPONENT_PATTERN.search(word):
            raise ValueError(f"row {len(words) + 1} does not have {dimension_count} components")
        words.append(word.decode(errors="replace"))
        components.extend(map(float, fields))
    return words, np.frombuffer(components, np.float32).reshape(-1, dimension_count)


def _write_records(words: list[str], vectors: FloatArray, target: Path) -> None:
    """Write `words` and their `vectors` atomically to `target` in the memory-mappable format."""
    keys = np.fromiter(map(hash_string, words), np.uint64, len(words))
    order = keys.argsort(kind="stable")
    record_dtype = np.dtype([("key", np.uint64), ("vector", np.float32, (vectors.shape[1],))], align=True)
    descriptor, temporary_path = tempfile.mkstemp(dir=target.parent, suffix=".partial")
    os.close(descriptor)
    records = np.lib.format.open_memmap(temporary_path, "w+", record_dtype, (len(words) + 1,))
    records["key"][0] = FORMAT_VERSION
    records["key"][1:] = keys[order]
    for start in range(0, len(order), _CHUNK_ROWS):
        records["vector"][1 + start : 1 + start + _CHUNK_ROWS] = np.nan_to_num(
            vectors[order[start : start + _CHUNK_ROWS]]
        )
    records.flush()
    os.replace(temporary_path, target)
