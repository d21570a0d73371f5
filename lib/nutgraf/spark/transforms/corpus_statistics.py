"""The stage of `stats`: n-gram counts and boilerplate, in one pass over the text and one shuffle of partial sums."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame

from nutgraf.corpus import boilerplate, count_tables, ngrams
from nutgraf.corpus.batches import Batch
from nutgraf.schema.tables import REJECTED_COLUMNS
from nutgraf.spark.runtime import batch_shuffle
from nutgraf.spark.runtime.batch_shuffle import SERIALIZED_BATCH, deserialize_rows, serialize_by_key, serialize_table
from nutgraf.spark.runtime.partitioning import choose_partition_count, reject_oversized_clusters, repartition_by_size
from nutgraf.spark.runtime.udf import get_partition_index, map_batches
from nutgraf.spark.storage.checkpoints import checkpoint_frame
from nutgraf.spark.storage.output_directory import OutputDirectory
from nutgraf.spark.storage.task_written_table import TaskWrittenTable
from nutgraf.tasks.corpus_statistics import INPUT_COLUMNS, batch_used_articles
from nutgraf.text.cluster import Cluster
from nutgraf.text.corpus_statistics import CorpusStatistics

_NGRAM_SCHEMA = "ngram string, n int, documents long, occurrences long"
_MAX_BUFFERED_ROWS = 3_000_000  # of partial sums, in a task


class StatisticsResult(NamedTuple):
    statistics: CorpusStatistics
    counts: Counter[str]  # records by status, and distinct `words` and `bigrams`
    rejected_records: DataFrame


def write_ngram_tables(
    records: DataFrame, has_cluster_ids: bool, output: OutputDirectory, language: str | None = None
) -> StatisticsResult:
    """Write the `ngrams` table of `records` to `output`, and `cluster_ngrams` if `has_cluster_ids`.

    Return the statistics for the `stats` setting, with the counts and the rejected records.
    """
    task_count = choose_partition_count(records)
    total_table = TaskWrittenTable(output, "ngrams", _NGRAM_SCHEMA, "ngram")
    cluster_table = TaskWrittenTable(output, "cluster_ngrams", f"cluster_id string, {_NGRAM_SCHEMA}", "ngram")
    bucket_count = batch_shuffle.choose_bucket_count(task_count)
    count_partition = partial(_count_partition, language, has_cluster_ids, bucket_count, cluster_table)
    partial_sums = map_batches(_sort_by_cluster(records, has_cluster_ids), count_partition, SERIALIZED_BATCH)
    reducers: dict[str, batch_shuffle.Reducer] = {
        "partial_counts": partial(_sum_ngrams, total_table),
        "occurrences": _find_boilerplate,
    }
    reduced = batch_shuffle.reduce_buckets(partial_sums, task_count, reducers, SERIALIZED_BATCH)
    results = checkpoint_frame(output.spark, output.scratch / "results", lambda: reduced)  # it is read several times
    for table in (total_table, cluster_table) if has_cluster_ids else (total_table,):
        table.write_remaining_rows(output, results)
    return _collect_results(results)


def _collect_results(results: DataFrame) -> StatisticsResult:
    """Return the statistics, counts and rejected records in `results`, the SERIALIZED_BATCH rows of the reducers."""
    with ThreadPoolExecutor() as pool:
        stems, sentences = [
            pool.submit(
                batch_shuffle.collect_top_k, deserialize_rows(results, kind, count_tables.DOCUMENT_COUNT_SCHEMA), k
            )
            for kind, k in (("stems", count_tables.MAX_STEMS), ("boilerplate", boilerplate.MAX_SENTENCES))
        ]
        counts = [Counter(t.to_pylist()[0]) for t in batch_shuffle.collect_tables(results.where("kind = 'counts'"))]
    statistics = count_tables.build_corpus_statistics(*stems.result(), sentences.result()[0])
    rejected = deserialize_rows(results, "rejected", ", ".join(f"{name} string" for name in REJECTED_COLUMNS))
    return StatisticsResult(statistics, sum(counts, Counter()), rejected)


def _sort_by_cluster(records: DataFrame, has_cluster_ids: bool) -> DataFrame:
    """Return `records` sorted by cluster. Without cluster ids, the copies of a text form one, and so count once."""
    if has_cluster_ids:
        return reject_oversized_clusters(records.select(*INPUT_COLUMNS)).sortWithinPartitions("cluster_id")
    rows = records.selectExpr("md5(coalesce(text, source)) AS cluster_id", *INPUT_COLUMNS[1:])
    return repartition_by_size(rows, "cluster_id").sortWithinPartitions("cluster_id")


def _count_partition(
    language: str | None,
    has_cluster_ids: bool,
    bucket_count: int,
    cluster_table: TaskWrittenTable,
    record_batches: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    """Yield one task's serialized batches. Its rows of `cluster_table` are final, so they need no shuffle."""
    partition_index = get_partition_index()
    status_counts, accumulator = Counter(used=0), count_tables.CountAccumulator()

    def flush_counts() -> list[pa.RecordBatch]:
        return [serialize_by_key("partial_counts", table, bucket_count) for table in accumulator.flush()]

    with cluster_table.open_part(partition_index) as add_rows:
        for batch in batch_used_articles(record_batches, language, has_cluster_ids, status_counts):
            if not isinstance(batch, Batch):
                yield serialize_table("rejected", batch, partition_index)
                continue
            analysed = Cluster(batch.articles, batch.language)
            occurrences = boilerplate.extract_sentence_occurrences(analysed, batch.ids)
            yield serialize_by_key("occurrences", occurrences, bucket_count)
            ngram_counts = ngrams.NgramCounts(analysed, batch.ids)
            if has_cluster_ids:
                yield from add_rows(ngram_counts.build_cluster_table())
            accumulator.add(ngram_counts.build_count_table())
            if accumulator.row_count > _MAX_BUFFERED_ROWS:
                yield from flush_counts()
    yield from flush_counts()
    yield serialize_table("counts", pa.Table.from_pylist([status_counts]), partition_index)


def _sum_ngrams(total_table: TaskWrittenTable, bucket: int, tables: Iterator[pa.Table]) -> Iterator[pa.RecordBatch]:
    """Sum the count `tables` into part `bucket` of `total_table`, and yield serialized "stems" and "counts" batches.

    The rows of `total_table` are yielded too if the task cannot write them itself.
    """
    (totals,) = count_tables.sum_count_tables(tables)
    n = totals["n"].to_numpy()
    with total_table.open_part(bucket) as add_rows:
        yield from add_rows(totals.select(ngrams.COLUMNS).filter(n > 0))
    yield serialize_table("stems", count_tables.drop_singletons(totals.filter(n < 2)))
    yield serialize_table("counts", pa.table({"words": [(n == 1).sum()], "bigrams": [(n == 2).sum()]}))


def _find_boilerplate(bucket: int, occurrences: Iterator[pa.Table]) -> Iterator[pa.RecordBatch]:
    """Yield one serialized batch with the hashes of the boilerplate sentences in `occurrences`; `bucket` is unused."""
    yield serialize_table("boilerplate", boilerplate.find_boilerplate_hashes(occurrences))
