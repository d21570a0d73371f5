"""The stage of `embed`: the plain text that word2vec reads. Executors tokenize; the driver streams it to a file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
from pyspark.sql import DataFrame

from nutgraf.corpus.batches import batch_by_language
from nutgraf.corpus.word2vec import format_corpus_lines
from nutgraf.numeric.arrow import iterate_rows
from nutgraf.schema.records import Article
from nutgraf.spark.runtime.partitioning import repartition_by_size
from nutgraf.spark.runtime.udf import map_batches


def write_corpus(records: DataFrame, path: Path, language: str | None = None) -> Counter[str]:
    """Write each distinct text of `records` to the local `path`, and return the counts of "used" and "duplicate".

    Texts are ordered by hash, which mixes dates and subjects whatever the input order. Without a `language`, each
    text's is identified.
    """
    valid = records.where("reason IS NULL").selectExpr("md5(text) AS id", "text", "title", "language")
    partitioned = repartition_by_size(valid, "id").sortWithinPartitions("id", "title", "language")
    rows = map_batches(partitioned, partial(_tokenize_batches, language), "record_count long, lines string")
    status_counts: Counter[str] = Counter()
    with path.open("w", encoding="utf-8") as file:
        for row in rows.toLocalIterator(prefetchPartitions=True):
            print(row.lines, file=file)
            status_counts.update(used=1, duplicate=row.record_count - 1)
    return status_counts


def _tokenize_batches(language: str | None, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Yield batches with the `record_count` and the tokenized `lines` of each distinct text in the sorted `batches`."""
    for batch in batch_by_language(_count_copies(batches), language):
        yield pa.record_batch({"record_count": batch.ids, "lines": format_corpus_lines(batch)})


def _count_copies(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, Article]]:
    """Yield the number of records with each distinct text of `batches`, and the first of them."""
    for (text_hash, text), rows in groupby(iterate_rows(batches), key=itemgetter(0, 1)):
        copies = list(rows)
        *_, title, language = copies[0]
        yield len(copies), Article(text_hash, text, title, language=language)
