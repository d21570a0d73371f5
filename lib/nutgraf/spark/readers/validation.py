"""Validation of article records. Every input record gives one row, either valid or with a rejection reason."""

import os
from dataclasses import dataclass

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from nutgraf.formats.rows import MAX_RECORD_CHARACTERS
from nutgraf.schema.columns import ARTICLES
from nutgraf.schema.dates import UNPARSED_DATE_NOTE
from nutgraf.schema.records import GENERATED_ID_LENGTH, MAX_ARTICLE_BYTES, URL_HOST
from nutgraf.schema.rejections import REMOVED_TEXT, RejectionReason
from nutgraf.settings.reading import DEFAULTS, ReadOptions
from nutgraf.spark.readers import values
from nutgraf.spark.readers.column_mapping import MappedRecords, map_typed_columns
from nutgraf.spark.readers.dispatch import read_records, translate_read_errors
from nutgraf.spark.runtime import sql


@dataclass(frozen=True)
class Articles:
    """The articles of one input. `frame` has one row of string columns for each input record.

    The columns are `cluster_id`, `doc_id`, `text`, `title`, `date` (YYYY-MM-DD), `url`, `language`, `outlet` and
    `source`; `reason` and `record` for a rejected record; and `note` for a valid record whose date was dropped.
    """

    frame: DataFrame
    has_cluster_ids: bool  # whether the input has a cluster column
    notes: tuple[str, ...] = ()


def read_articles(
    spark: SparkSession,
    path: str | os.PathLike[str],
    options: ReadOptions = DEFAULTS,
    keep_original_columns: bool = False,
) -> Articles:
    """Return the articles at `path` (a file, directory, glob or `table:NAME`), read with `options`.

    `keep_original_columns` adds the input's columns as the struct `original`. Raises InputError if the input is missing
    or unreadable, lacks a required column, or has ambiguous dates.
    """
    records = read_records(spark, path, options, ARTICLES, keep_original_columns)
    with translate_read_errors(os.fspath(path)):
        return _validate_articles(records, options, keep_original_columns)


def read_article_frame(
    frame: DataFrame, options: ReadOptions = DEFAULTS, keep_original_columns: bool = False
) -> Articles:
    """Return the articles in `frame`, which may be a Spark Connect DataFrame. Otherwise like `read_articles`."""
    records = map_typed_columns(
        frame, ARTICLES.with_overrides(options.columns), "the DataFrame", F.lit("DataFrame"), keep_original_columns
    )
    return _validate_articles(records, options, keep_original_columns)


def _validate_articles(records: MappedRecords, options: ReadOptions, keep_original_columns: bool) -> Articles:
    """Return `records` with normalized ids and dates, and with a `reason` for each invalid one."""
    original = ["original"] if keep_original_columns else []
    frame = records.frame.selectExpr(
        f"{values.build_identifier_sql('cluster_id')} AS cluster_id",
        f"{values.build_identifier_sql('doc_id')} AS doc_id",
        "text",
        *(
            f"{sql.trim_to_null(values.build_text_sql(name))} AS {name}"
            for name in ("title", "date", "url", "language", "outlet")
        ),
        "source",
        "reason",
        "record",
        *original,
    )
    if not records.is_normalized:
        frame = values.normalize_typed_values(frame, records.string_columns, options.date_order)
    record = sql.repair_utf8(f"substr(coalesce(record, text, ''), 1, {MAX_RECORD_CHARACTERS})")
    host = f"regexp_extract(url, {sql.quote_literal(URL_HOST)}, 1)"
    # The first call of `lower` in a JVM blocks every task while it builds ICU's case tables, and few hosts need it.
    lowercase_host = f"if({host} RLIKE '[^a-z0-9.-]', lower({host}), {host})"
    frame = frame.selectExpr("*", f"coalesce(reason, {_build_rejection_sql(records)}) AS rejection").selectExpr(
        "cluster_id",
        f"coalesce(doc_id, substr(md5(text), 1, {GENERATED_ID_LENGTH})) AS doc_id",
        "if(rejection IS NULL, text, NULL) AS text",
        "title",
        "date",
        "url",
        "language",
        f"coalesce(outlet, nullif({lowercase_host}, '')) AS outlet",
        "source",
        "rejection AS reason",
        f"if(rejection IS NULL, NULL, {record}) AS record",
        *original,
    )
    iso_date = F.expr(values.ISO_DATE_SQL)
    is_date_unparsed = iso_date.isNull() & F.expr("reason IS NULL AND date RLIKE '[1-9]'")
    frame = frame.withColumns({"date": iso_date, "note": F.when(is_date_unparsed, UNPARSED_DATE_NOTE)})
    return Articles(frame, records.has_cluster_ids, records.notes)


def _build_rejection_sql(records: MappedRecords) -> str:
    """Return SQL for the reason to reject a well-formed row of `records`, or NULL. No pattern scans an entire text."""
    # A string column may hold the JSON of a number, a list or an object.
    is_scalar = r"octet_length(text) < 30 AND text RLIKE '^(-?[0-9][0-9.E]*|true|false|\"?NaN\"?)$'"
    is_nested = "substr(text, 1, 1) IN ('[', '{') AND get_json_object(concat('[', text, ']'), '$') IS NOT NULL"
    cases = [
        (sql.is_blank("text"), RejectionReason.NO_TEXT),
        (f"octet_length(text) > {MAX_ARTICLE_BYTES}", RejectionReason.TEXT_TOO_LARGE),
        (f"({is_scalar}) OR ({is_nested})", RejectionReason.TEXT_NOT_STRING),
    ]
    if not records.is_normalized:
        cases.append((f"text != {sql.repair_utf8('text')}", RejectionReason.TEXT_NOT_UTF8))
        cases.append((f"text = {sql.quote_literal(REMOVED_TEXT)}", RejectionReason.REMOVED_ARTICLE))
    if records.has_cluster_ids:
        cases.append(("cluster_id IS NULL", RejectionReason.NO_CLUSTER_ID))
        cases.append(("cluster_id LIKE '[%]'", RejectionReason.CLUSTER_ID_IS_LIST))
    return sql.build_case_when(*((condition, sql.quote_literal(reason)) for condition, reason in cases))
