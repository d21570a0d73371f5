"""The executor function of `stats` that turns input rows into batches of articles."""

from collections import Counter, namedtuple
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

import pyarrow as pa

from nutgraf.corpus.batches import Batch, Batcher
from nutgraf.numeric.arrow import iterate_rows
from nutgraf.schema.records import Article, get_sort_key
from nutgraf.schema.tables import REJECTED_COLUMNS
from nutgraf.tasks.records import classify_records, make_article

INPUT_COLUMNS = ("cluster_id", *Article._fields, "source", "reason", "record")

_InputRow = namedtuple("_InputRow", INPUT_COLUMNS)  # type: ignore[misc]
_REJECTED_SCHEMA = pa.schema([(name, pa.string()) for name in REJECTED_COLUMNS])
_REJECTED_ROWS_PER_TABLE = 64


def batch_used_articles(
    record_batches: Iterable[pa.RecordBatch], language: str | None, has_cluster_ids: bool, status_counts: Counter[str]
) -> Iterator[Batch | pa.Table]:
    """Yield batches of the articles that `summarize` would use, and tables of the records that it would reject.

    `record_batches` have INPUT_COLUMNS and are sorted by `cluster_id`, which is synthetic unless `has_cluster_ids`.
    Each record increments its status in `status_counts`.
    """
    batcher, rejected_rows = Batcher(language), []
    rows = map(_InputRow._make, iterate_rows(record_batches))
    for cluster_id, cluster_rows in groupby(rows, key=attrgetter("cluster_id")):
        articles = []
        for row, status in classify_records(cluster_rows):
            status_counts[status] += 1
            if status == "used":
                articles.append(make_article(row))
            elif status == "rejected":
                rejected_rows.append(row._asdict() | ({} if has_cluster_ids else {"cluster_id": None}))
            if len(rejected_rows) == _REJECTED_ROWS_PER_TABLE:
                yield pa.Table.from_pylist(rejected_rows, _REJECTED_SCHEMA)
                rejected_rows.clear()
        yield from batcher.add(cluster_id, sorted(articles, key=get_sort_key))
    yield from batcher.flush()
    yield pa.Table.from_pylist(rejected_rows, _REJECTED_SCHEMA)
