"""Weighted counts of each article's content stems, in which the title and the opening weigh most.

A stem's context is a one-byte hash of the article's sentences that contain it. So a stem has the same context in two
articles if it occurs only in text that they share verbatim, such as a footer. A stem of the title has NO_CONTEXT.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from nutgraf.clustering.publishers import remove_publisher
from nutgraf.corpus import count_tables
from nutgraf.corpus.batches import batch_by_language
from nutgraf.numeric.arrays import BoolArray, FloatArray, HashArray, IntArray, factorize_keys
from nutgraf.numeric.arrow import coalesce_batches, pack_ragged, unpack_ragged
from nutgraf.numeric.kernels import kernel
from nutgraf.schema.records import Article
from nutgraf.text import lexicon
from nutgraf.text.languages import Language
from nutgraf.text.markup.stripping import strip_markup
from nutgraf.text.tokens import LINE, ByteArray, tokenize_texts

SCHEMA = "id long, day float, stems binary, counts binary, contexts binary"
MAX_SOURCE_CHARACTERS = 50_000  # with markup
MAX_CHARACTERS = 10_000
NO_CONTEXT = 0
_MAX_TITLE_CHARACTERS = 500
_TITLE_WEIGHT = 4.5
_NUMBER_WEIGHT = 0.5
_HALF_WEIGHT_OFFSET = 230.0  # tokens into the text


def count_terms(articles: Iterable[tuple[int, Article]], language: str | None = None) -> Iterator[pa.RecordBatch]:
    """Yield record batches with a row of SCHEMA for each (id, article) pair of `articles`.

    Without `language`, each article's language is identified. An undated article has a `day` of NaN.
    """
    for batch in batch_by_language(articles, language):
        yield _build_record_batch(batch.ids, batch.articles, batch.language)


def count_stem_documents(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Yield partial count tables of the number of articles that contain each stem, from `batches` of SCHEMA."""
    for table in coalesce_batches(batches):
        keys = unpack_ragged(table["stems"], np.uint64).values.view(np.uint64)
        ids, first_indices = factorize_keys(keys)
        yield count_tables.build_stem_count_table(keys[first_indices], np.bincount(ids), len(table))


def _build_record_batch(ids: Sequence[int], articles: Sequence[Article], language: Language) -> pa.RecordBatch:
    """Return a row of SCHEMA for each of the parallel `ids` and `articles`, tokenized in `language`."""
    tokens = tokenize_texts([part for article in articles for part in _extract_parts(article)], language)
    entries = lexicon.look_up_token_types(tokens, language)
    type_terms, first_indices = factorize_keys(entries.stem_keys)
    is_content = entries.flags & (lexicon.WORD | lexicon.STOP) == lexicon.WORD
    type_weights = is_content * np.where(entries.flags & lexicon.DIGIT, _NUMBER_WEIGHT, 1.0)
    is_boundary = tokens.separator_types >= LINE
    is_boundary[1:] |= (entries.flags & lexicon.TERMINAL != 0).take(tokens.type_ids[:-1])
    sentence_hashes = _hash_sentences(tokens.type_ids, is_boundary, entries.stem_keys * is_content)
    terms, counts, contexts, offsets = _count_article_terms(
        tokens.type_ids, sentence_hashes, tokens.part_offsets, type_terms, type_weights
    )
    dates = np.array([article.date for article in articles], "datetime64[D]")
    columns = {
        "id": pa.array(ids, pa.int64()),
        "day": ((dates - np.datetime64(0, "D")) / np.timedelta64(1, "D")).astype(np.float32),
        "stems": pack_ragged(entries.stem_keys[first_indices][terms], offsets),
        "counts": pack_ragged(counts, offsets),
        "contexts": pack_ragged(contexts, offsets),
    }
    return pa.record_batch(columns)


def _extract_parts(article: Article) -> tuple[str, str]:
    """Return the title and the text of `article` as they are tokenized."""
    title, text = article.title or "", strip_markup(article.text[:MAX_SOURCE_CHARACTERS]).text
    return remove_publisher(title[:_MAX_TITLE_CHARACTERS], text[:MAX_CHARACTERS], article.outlet)


@kernel
def _hash_sentences(type_ids: IntArray, is_boundary: BoolArray, type_keys: HashArray) -> ByteArray:
    """Return by token a one-byte hash of the `type_keys` in its sentence. `is_boundary` marks each first token."""
    hashes = np.empty(len(type_ids), np.uint8)
    start, total = 0, np.uint64(0)
    for i in range(len(type_ids)):
        total += type_keys[type_ids[i]]
        if i + 1 == len(type_ids) or is_boundary[i + 1]:
            hashes[start : i + 1] = total >> np.uint64(56)
            start, total = i + 1, np.uint64(0)
    return hashes


@kernel
def _count_article_terms(
    type_ids: IntArray, sentence_hashes: ByteArray, part_offsets: IntArray, type_terms: IntArray, weights: FloatArray
) -> tuple[IntArray, FloatArray, ByteArray, IntArray]:
    """Return the term ids in first-occurrence order, their weighted counts, their contexts and the offsets by article.

    `type_ids` and `sentence_hashes` are indexed by token, and `type_terms` and `weights` by token type. `part_offsets`
    delimits the tokens of each article's title and then its text.
    """
    terms, counts = np.empty(len(type_ids), np.int32), np.zeros(len(type_ids), np.float32)
    contexts = np.zeros(len(type_ids), np.uint8)
    offsets = np.zeros(len(part_offsets) // 2 + 1, np.int64)
    output_indices = np.full(len(type_terms), -1, np.int64)
    entry_count = 0
    for article in range(len(offsets) - 1):
        text_start = part_offsets[2 * article + 1]
        for i in range(part_offsets[2 * article], part_offsets[2 * article + 2]):
            if weights[type_ids[i]]:
                term = type_terms[type_ids[i]]
                if output_indices[term] < offsets[article]:
                    output_indices[term], terms[entry_count] = entry_count, term
                    contexts[entry_count] = NO_CONTEXT if i < text_start else 1
                    entry_count += 1
                entry = output_indices[term]
                weight = _TITLE_WEIGHT if i < text_start else 1 / (1 + (i - text_start) / _HALF_WEIGHT_OFFSET)
                counts[entry] += weight * weights[type_ids[i]]
                if contexts[entry] != NO_CONTEXT:
                    contexts[entry] = 1 + (np.int64(contexts[entry]) + sentence_hashes[i]) % 255
        offsets[article + 1] = entry_count
    return terms[:entry_count], counts[:entry_count], contexts[:entry_count], offsets
