"""Encoders over static embeddings: a user's word vectors, or the packaged subword vectors."""

import gzip
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from nutgraf.embeddings import vector_files
from nutgraf.embeddings.pooling import MeanPoolingEncoder
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text import lexicon


@lru_cache(maxsize=2)
def load_word_encoder(file: Path) -> MeanPoolingEncoder:
    """Return an encoder over the memory-mapped `file`, a result of `vector_files.prepare_vector_file`.

    Raises InputError if the file is invalid or has a newer format version.
    """
    records = vector_files.open_prepared(file)
    keys, table = records["key"], records["vector"]

    def find_row(word: str) -> int:
        """Return the row index of `word`, else of its lower-case form, else -1."""
        for surface_form in (word, word.lower()):
            key = np.uint64(lexicon.hash_string(surface_form))
            index = bisect_left(keys, key)  # searchsorted would first copy the whole strided column
            if index < len(keys) and keys[index] == key:
                return index
        return -1

    def embed_words(words: list[str]) -> FloatArray:
        row_indices = np.array([find_row(word) for word in words])
        return table[row_indices] * (row_indices >= 0)[:, None]

    return MeanPoolingEncoder(embed_words, table.shape[1], paraphrase_threshold=0.9)


@cache
def load_subword_encoder(table_path: Path, tokenizer_path: Path) -> MeanPoolingEncoder:
    """Return an encoder over WordLlama's subword vectors at `table_path` and its tokenizer at `tokenizer_path`.

    The table is memory-mapped so that workers share it.
    """
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(gzip.decompress(tokenizer_path.read_bytes()).decode()).compile()
    table = np.asarray(np.load(table_path, mmap_mode="r"))

    def embed_words(words: list[str]) -> FloatArray:
        subword_ids = [tokenizer.encode(word[:40], add_special_tokens=False).ids for word in words]
        rows = table[[subword_id for word in subword_ids for subword_id in word]].astype(np.float32)
        return _sum_runs(rows, np.array([len(word) for word in subword_ids], np.int64))

    return MeanPoolingEncoder(embed_words, table.shape[1], paraphrase_threshold=0.7)


@kernel
def _sum_runs(rows: FloatArray, run_lengths: IntArray) -> FloatArray:
    """Return the sum of each run of consecutive `rows`, where run i has `run_lengths[i]` rows."""
    sums = np.zeros((len(run_lengths), rows.shape[1]), np.float32)
    row = 0
    for run in range(len(run_lengths)):
        for _ in range(run_lengths[run]):
            for d in range(rows.shape[1]):
                sums[run, d] += rows[row, d]
            row += 1
    return sums
