"""Stored centroids. A profile names its terms by stem hash, so it outlasts the statistics that it was built with."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nutgraf.clustering import centroids, rounds, term_counts
from nutgraf.clustering.centroids import METADATA_DTYPE, WEIGHT_BITS, WEIGHT_SCALE, Centroids, Entries
from nutgraf.clustering.linkage import CentroidIndex, MergeThreshold
from nutgraf.clustering.open_story import OpenStory
from nutgraf.numeric.arrow import coalesce_batches, find_run_offsets, pack_ragged, unpack_ragged
from nutgraf.text.corpus_statistics import CorpusStatistics
from nutgraf.text.lexicon import hash_string

# `id` stands for the story among the article ids of the clustering steps.
SCHEMA = (
    "id long, article_count float, dated_fraction float, day float, variance float, cohesion float, "
    "stems binary, weights binary, contexts binary"
)
# Searching the stored stories for each new article takes quadratic time, which pays up to this many new articles.
MAX_INDEXED_ARTICLES = 20_000
_BATCH_BYTES = 4_000_000  # of compressed content
_STORED_METADATA = ("article_count", "dated_fraction", "day", "variance", "cohesion")


def add_profiles(
    statistics: CorpusStatistics, language: str | None, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Yield the rows of `batches`, each with the `content` of an OpenStory, with the columns of SCHEMA added.

    The articles are tokenized in `language`, and weighted by the IDF in `statistics`.
    """
    for batch in batches:
        sizes = pc.binary_length(batch["content"]).to_numpy()
        for start, end in pairwise(find_run_offsets(sizes.cumsum() // _BATCH_BYTES)):
            rows = batch.slice(start, end - start)
            stories = [OpenStory.decode(content, 0) for content in rows["content"].to_pylist()]
            columns = dict(zip(rows.schema.names, rows.columns, strict=True))
            yield pa.record_batch(columns | _build_profiles(stories, statistics, language))


def _build_profiles(
    stories: Sequence[OpenStory], statistics: CorpusStatistics, language: str | None
) -> dict[str, pa.Array]:
    """Return the columns of SCHEMA for `stories`, from their stored articles in `language` and IDF in `statistics`."""
    articles = [article for story in stories for article in story.articles]
    table = pa.Table.from_batches(term_counts.count_terms(enumerate(articles), language)).sort_by("id")
    # Unlike `statistics`, this vocabulary has the stems of a single article, which tomorrow's articles may share.
    keys = np.unique(unpack_ragged(table["stems"], np.uint64).values).view(np.uint64)
    vocabulary = replace(statistics, stem_keys=keys, document_frequencies=centroids.look_up_stems(keys, statistics)[1])
    story_offsets = np.cumsum([0, *(len(story.articles) for story in stories)])
    merged = centroids.merge_centroids(centroids.build_article_centroids(table, vocabulary), story_offsets)
    values, offsets = merged.vectors
    return {
        "id": pa.array([hash_string(story.cluster_id) >> 1 for story in stories], pa.int64()),
        **{name: pa.array(merged.metadata[name]) for name in _STORED_METADATA},
        "stems": pack_ragged(keys[values >> WEIGHT_BITS], offsets),
        "weights": pack_ragged((values & WEIGHT_SCALE).astype(np.uint16), offsets),
        "contexts": pack_ragged(merged.contexts, offsets),
    }


def build_article_index(rows: pa.Table, statistics: CorpusStatistics, current_day: int) -> CentroidIndex:
    """Return the index of the new articles' `rows` (`term_counts.SCHEMA`); the undated count as of `current_day`."""
    return CentroidIndex(centroids.build_article_centroids(rows, statistics, current_day), len(statistics.stem_keys))


def emit_story_rows(
    statistics: CorpusStatistics,
    index: CentroidIndex | None,
    threshold: MergeThreshold,
    batches: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    """Yield the block rows (`rounds.SCHEMA`) of the stories in `batches`, which have SCHEMA and `last_day`.

    With an `index` of the new articles, a story that none of them could join under `threshold` is left out.
    """
    for table in coalesce_batches(batches):
        if index is not None:
            table = table.filter(index.find_linkable(_load_centroids(table, statistics), threshold))
        if len(table):
            yield from rounds.emit_block_rows(_load_centroids(table, statistics))


def _load_centroids(table: pa.Table, statistics: CorpusStatistics) -> Centroids:
    """Return the centroids of the profiles in `table`, with the term ids of `statistics`."""
    stems = unpack_ragged(table["stems"], np.uint64)
    terms, document_counts = centroids.look_up_stems(stems.values, statistics)
    metadata = np.zeros(len(table), METADATA_DTYPE)
    for name in (*_STORED_METADATA, "last_day"):
        metadata[name] = table[name].to_numpy()
    metadata["first_day"] = -np.inf  # no article is too late for an open story
    weights = unpack_ragged(table["weights"], np.uint16).values.astype(np.float64)
    contexts = unpack_ragged(table["contexts"], np.uint8).values.view(np.uint8)
    entries = Entries(stems.get_row_indices(), terms, weights, contexts)
    return centroids.assemble_centroids(table["id"].to_numpy(), metadata, entries, document_counts)
