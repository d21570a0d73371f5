"""Clustering of loose articles into stories. `nutgraf.clustering.rounds` has the steps; Spark sorts before each."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nutgraf.clustering import rounds, term_counts
from nutgraf.clustering.linkage import DEFAULT_THRESHOLD, MergeThreshold
from nutgraf.corpus import count_tables
from nutgraf.numeric.arrays import HashArray, IntArray
from nutgraf.numeric.arrow import iterate_rows
from nutgraf.schema.records import Article
from nutgraf.spark.runtime import batch_shuffle
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.runtime.partitioning import choose_partition_count
from nutgraf.spark.runtime.udf import map_batches
from nutgraf.spark.storage.checkpoints import checkpoint_frame

STORY_ID = "format_string('story-%016x', key)"
_MIN_ARTICLES_PER_TASK = 2500  # a step on fewer takes less time than starting its task


def assign_stories(records: DataFrame, language: str | None = None, scratch: HadoopPath | None = None) -> DataFrame:
    """Return `records`, which have the canonical input columns, with each valid row's story as `cluster_id`.

    This runs the Spark jobs that count the archive's stems. With a `scratch` directory, which must last as long as the
    result, the text is tokenized only once. Without a `language`, each article's is identified.
    """
    task_count = choose_partition_count(records)
    rows = build_term_counts(records, task_count, language)
    if scratch is not None:
        rows = checkpoint_frame(records.sparkSession, scratch, lambda: rows)
    statistics = count_tables.build_corpus_statistics(*collect_stem_counts(rows, task_count))
    rows = map_batches(rows, partial(rounds.emit_article_rows, statistics, 0), rounds.SCHEMA)
    members = run_steps(rows, task_count, statistics.document_count)
    story_ids = members.selectExpr("id AS article", f"{STORY_ID} AS cluster_id")
    keyed = records.drop("cluster_id").withColumn("article", F.when(F.isnull("reason"), hash_articles()))
    return keyed.join(story_ids.hint("shuffle_hash"), "article", "left").select(*records.columns)


def hash_articles(salt: int = 0) -> Column:
    """Return the id under which each record is clustered, XORed with `salt`.

    Records with the same text, title, date and language are one article. xxhash64 skips nulls, hence `isnull`.
    """
    return F.expr(f"xxhash64(text, title, date, language, isnull(title), isnull(date)) ^ {salt}L")


def run_steps(
    rows: DataFrame, max_task_count: int, article_count: int, threshold: MergeThreshold = DEFAULT_THRESHOLD
) -> DataFrame:
    """Cluster `rows` (`rounds.SCHEMA`), which hold `article_count` articles; return each `id` and its story's `key`.

    Each step runs in at most `max_task_count` tasks.
    """
    task_count = min(max_task_count, 1 + article_count // _MIN_ARTICLES_PER_TASK)
    for step in rounds.build_steps(threshold):
        sorted_rows = rows.repartition(task_count, "key").sortWithinPartitions(*rounds.SORT_COLUMNS)
        rows = map_batches(sorted_rows, step, rounds.SCHEMA)
    return rows.select("id", "key")


def build_term_counts(records: DataFrame, task_count: int, language: str | None, salt: int = 0) -> DataFrame:
    """Return a `term_counts.SCHEMA` row for each distinct valid article of `records`, its id XORed with `salt`."""
    text = F.substring("text", 1, term_counts.MAX_SOURCE_CHARACTERS).alias("text")
    columns = hash_articles(salt).alias("id"), "outlet", text, "title", "date", "language"
    partitioned = records.where("reason IS NULL").select(*columns).repartition(task_count, "id")
    count_terms = partial(_count_distinct_articles, language)
    return map_batches(partitioned.sortWithinPartitions("id", "outlet"), count_terms, term_counts.SCHEMA)


def _count_distinct_articles(language: str | None, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Return `term_counts.SCHEMA` batches for the first row of each `id` in `batches`, which are sorted by `id`."""
    first_rows = (next(rows) for _, rows in groupby(iterate_rows(batches), key=itemgetter(0)))
    articles = ((id_, Article("", *fields)._replace(outlet=outlet)) for id_, outlet, *fields in first_rows)
    return term_counts.count_terms(articles, language)


def collect_stem_counts(rows: DataFrame, task_count: int, keep_singletons: bool = False) -> tuple[HashArray, IntArray]:
    """Return the keys and document frequencies of the most frequent stems in `rows` (`term_counts.SCHEMA`).

    A stem of only one document is omitted unless `keep_singletons`. The sums run in `task_count` tasks.
    """
    emit = partial(_emit_stem_counts, batch_shuffle.choose_bucket_count(task_count))
    serialized = map_batches(rows.select("stems"), emit, batch_shuffle.SERIALIZED_BATCH)
    schema = count_tables.DOCUMENT_COUNT_SCHEMA
    stem_counts = batch_shuffle.reduce_buckets(
        serialized, task_count, {"stems": partial(_sum_stem_counts, keep_singletons)}, schema
    )
    return batch_shuffle.collect_top_k(stem_counts, count_tables.MAX_STEMS)


def _emit_stem_counts(bucket_count: int, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Yield the document counts of the stems in `batches`, serialized by key into `bucket_count` buckets."""
    for table in count_tables.sum_count_tables(term_counts.count_stem_documents(batches)):
        yield batch_shuffle.serialize_by_key("stems", table, bucket_count)


def _sum_stem_counts(keep_singletons: bool, bucket: int, tables: Iterator[pa.Table]) -> Iterator[pa.RecordBatch]:
    """Yield the sums by key of `tables`, without single-document stems unless `keep_singletons`; `bucket` is unused."""
    for table in count_tables.sum_count_tables(tables):
        yield from (table if keep_singletons else count_tables.drop_singletons(table)).to_batches()
