"""The clustering of `update` in one process, through the job's own steps, for measuring its accuracy."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import pyarrow as pa

from nutgraf.clustering import profiles, rounds, term_counts
from nutgraf.clustering.article_ids import format_story_id, hash_article, index_articles
from nutgraf.clustering.history import History
from nutgraf.clustering.linkage import choose_threshold
from nutgraf.clustering.open_story import OpenStory, merge_stories
from nutgraf.corpus import count_tables
from nutgraf.schema.records import Article


class Feed:
    """The open stories of a feed with the setting `window`. Its articles must have distinct texts."""

    def __init__(self, window: int) -> None:
        self.history = History(window)
        self._merged_ids: dict[str, str] = {}  # the surviving id, by the id that a merge retired
        self._rows: dict[int, pa.RecordBatch] = {}  # by profile id: the story's profile, `last_day` and `content`

    def add_articles(self, articles: Sequence[Article]) -> list[str]:
        """Add the non-empty `articles`, and return the `cluster_id` that a run of `update` gives each of them."""
        created = self.history.article_count
        articles_by_id = {id_ ^ created: article for id_, article in index_articles(articles).items()}
        term_rows = list(term_counts.count_terms(articles_by_id.items()))
        stem_counts = count_tables.sum_count_tables(term_counts.count_stem_documents(term_rows))
        history = self.history.advance_clock(Counter(article.date for article in articles_by_id.values()))
        self.history = history = history.add_stems(*count_tables.concatenate_counts(stem_counts))
        if history.day_shift:
            self._rows = {id_: _shift_last_day(row, history.day_shift) for id_, row in self._rows.items()}

        stories, cluster_ids = [], dict[int, str]()
        for key, ids in self._cluster_rows(term_rows, not created).items():
            if new_ids := [id_ for id_ in ids if id_ in articles_by_id]:
                new_articles = [articles_by_id[id_] for id_ in new_ids]
                addition = OpenStory.from_articles(format_story_id(key), created, new_articles, history.day)
                stories.append(self._extend_stories([id_ for id_ in ids if id_ in self._rows], addition))
                cluster_ids |= dict.fromkeys(new_ids, stories[-1].cluster_id)
        self._store_stories(stories)
        return [cluster_ids[hash_article(article) ^ created] for article in articles]

    def resolve_id(self, cluster_id: str) -> str:
        """Return the id that the story `cluster_id` has after every merge so far."""
        while cluster_id in self._merged_ids:
            cluster_id = self._merged_ids[cluster_id]
        return cluster_id

    def _cluster_rows(self, term_rows: list[pa.RecordBatch], is_first_run: bool) -> dict[int, list[int]]:
        """Return the ids of the articles of `term_rows` and of the stored stories, by the key of their cluster."""
        statistics, day = self.history.build_statistics(), self.history.day
        threshold = choose_threshold(self.history.window, is_first_run)
        table = pa.Table.from_batches(term_rows)
        is_indexed = len(table) <= profiles.MAX_INDEXED_ARTICLES
        index = profiles.build_article_index(table, statistics, day) if is_indexed else None
        block_rows = chain(
            rounds.emit_article_rows(statistics, day, term_rows),
            profiles.emit_story_rows(statistics, index, threshold, self._rows.values()),
        )
        ids_by_key = defaultdict(list)
        for id_, key in rounds.run_steps(block_rows, threshold).items():
            ids_by_key[key].append(id_)
        return ids_by_key

    def _extend_stories(self, profile_ids: list[int], addition: OpenStory) -> OpenStory:
        """Remove the stored stories with `profile_ids`, and return them merged with `addition`."""
        rows = [self._rows.pop(id_).to_pylist()[0] for id_ in profile_ids]
        stories = sorted((OpenStory.decode(row["content"], row["last_day"]) for row in rows), key=OpenStory.get_age_key)
        self._merged_ids |= {story.cluster_id: stories[0].cluster_id for story in stories[1:]}
        return merge_stories([*stories, addition])

    def _store_stories(self, stories: list[OpenStory]) -> None:
        """Store `stories`, and drop every story that has closed."""
        rows = pa.record_batch({"content": [s.encode() for s in stories], "last_day": [s.last_day for s in stories]})
        for batch in profiles.add_profiles(self.history.build_statistics(), None, [rows]):
            self._rows |= {id_: batch.slice(index, 1) for index, id_ in enumerate(batch["id"].to_pylist())}
        first_day = self.history.first_open_day
        self._rows = {id_: row for id_, row in self._rows.items() if row["last_day"][0].as_py() >= first_day}


def _shift_last_day(row: pa.RecordBatch, day_count: int) -> pa.RecordBatch:
    """Return the one-row batch `row` with `day_count` added to its `last_day`."""
    index = row.schema.get_field_index("last_day")
    return row.set_column(index, "last_day", pa.array([row["last_day"][0].as_py() + day_count]))
