"""The stages of `update`: find the duplicates, give the other articles a story, and build the next state."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nutgraf.clustering import profiles, rounds
from nutgraf.clustering.history import History
from nutgraf.clustering.linkage import choose_threshold
from nutgraf.spark.runtime.partitioning import choose_partition_count
from nutgraf.spark.runtime.udf import map_batches
from nutgraf.spark.storage.checkpoints import assign_shard
from nutgraf.spark.storage.story_state import STORY_SCHEMA, StoryState
from nutgraf.spark.transforms import clustering
from nutgraf.spark.transforms.summarization import build_task_input

MIN_FINGERPRINT_DAYS = 90
_IS_NEW = "reason IS NULL AND NOT is_duplicate"


def mark_duplicates(records: DataFrame, state: StoryState | None) -> DataFrame:
    """Return `records` with a `fingerprint` and `is_duplicate`, which is true if `state` has that fingerprint.

    A duplicate has the `cluster_id` of its original, and no `text`.
    """
    records = records.withColumn("fingerprint", F.xxhash64("cluster_id", "text"))
    if state is None:
        return records.withColumn("is_duplicate", F.lit(False))
    known = state.fingerprints.selectExpr("fingerprint", "cluster_id AS known_id")
    is_duplicate = F.expr("reason IS NULL AND known_id IS NOT NULL")
    columns = {
        "is_duplicate": is_duplicate,
        "cluster_id": F.when(is_duplicate, F.col("known_id")).otherwise(F.col("cluster_id")),
        "text": F.when(~is_duplicate, F.col("text")),
    }
    return records.join(known, "fingerprint", "left").withColumns(columns).drop("known_id")


def select_new_articles(records: DataFrame) -> DataFrame:
    """Return the rows of `records`, from `mark_duplicates`, that are neither rejected nor duplicates."""
    return records.where(_IS_NEW)


def advance_history(history: History, new_articles: DataFrame, term_rows: DataFrame | None) -> History:
    """Return `history` after `new_articles`. `term_rows` holds their term counts, if they are to be clustered."""
    distinct_articles = new_articles.select(clustering.hash_articles().alias("id"), "date").distinct()
    with ThreadPoolExecutor() as pool:
        date_counts = pool.submit(distinct_articles.groupBy("date").count().collect)
        if term_rows is None:
            return history.advance_clock(dict(date_counts.result()))
        stem_counts = clustering.collect_stem_counts(term_rows, choose_partition_count(term_rows), keep_singletons=True)
    return history.advance_clock(dict(date_counts.result())).add_stems(*stem_counts)


def shift_days(state: StoryState, history: History) -> StoryState:
    """Return `state` with this run's `history`, and with `history.day_shift` added to each `last_day`."""
    tables = (table.withColumn("last_day", F.col("last_day") + history.day_shift) for table in state[1:])
    return StoryState(history, *tables)


def match_stories(term_rows: DataFrame, article_count: int, history: History, stories: DataFrame | None) -> DataFrame:
    """Cluster the `article_count` new articles of `term_rows` with the stored `stories`, under `history`.

    Returns the `id` and the `cluster_id` of each new article, and of each stored story in a cluster with one. The
    latter also has its `stored_id`, which differs from `cluster_id` if it merges into an older story.
    """
    statistics = history.build_statistics()
    threshold = choose_threshold(history.window, is_first_run=article_count == history.article_count)
    rows = map_batches(term_rows, partial(rounds.emit_article_rows, statistics, history.day), rounds.SCHEMA)
    task_count = choose_partition_count(term_rows)
    if stories is None or not article_count:
        members = clustering.run_steps(rows, task_count, article_count, threshold)
        return members.selectExpr("id", f"{clustering.STORY_ID} AS cluster_id", "CAST(NULL AS STRING) AS stored_id")
    index, stored_profiles = None, stories.drop("cluster_id", "created", "first_date", "content")
    if article_count <= profiles.MAX_INDEXED_ARTICLES:
        index = profiles.build_article_index(term_rows.toArrow(), statistics, history.day)
        stored_profiles = stored_profiles.coalesce(task_count)  # each task loads the index
    else:
        task_count = max(task_count, choose_partition_count(stories))
        article_count += stories.count()
    emit = partial(profiles.emit_story_rows, statistics, index, threshold)
    rows = rows.unionByName(map_batches(stored_profiles, emit, rounds.SCHEMA))
    members = clustering.run_steps(rows, task_count, article_count, threshold)
    ages = stories.selectExpr("id", "cluster_id AS stored_id", "created", "first_date")
    # The order of `OpenStory.get_age_key`.
    oldest_id = "min_by(stored_id, if(stored_id IS NULL, NULL, struct(created, first_date, stored_id)))"
    return (
        members.join(ages, "id", "left")
        .selectExpr(
            "id",
            f"coalesce({oldest_id} OVER (PARTITION BY key), {clustering.STORY_ID}) AS cluster_id",
            "stored_id",
            "bool_or(stored_id IS NULL) OVER (PARTITION BY key) AS has_new_article",
        )
        .where("has_new_article")
        .drop("has_new_article")
    )


def apply_matches(records: DataFrame, matches: DataFrame, salt: int) -> tuple[DataFrame, DataFrame]:
    """Return `records` with the `cluster_id` that `matches` gives them, and its stories' `stored_id` and `cluster_id`.

    `matches` is from `match_stories`, whose article ids have the `salt`.
    """
    story_ids = matches.where("stored_id IS NOT NULL").select("stored_id", "cluster_id")
    article_ids = matches.where("stored_id IS NULL").selectExpr("id", "cluster_id AS matched_id")
    keyed = records.withColumn("id", F.when(F.expr(_IS_NEW), clustering.hash_articles(salt)))
    records = keyed.join(article_ids, "id", "left").withColumn("cluster_id", F.coalesce("matched_id", "cluster_id"))
    return _rename_stories(records.drop("id", "matched_id"), story_ids), story_ids


def list_given_ids(records: DataFrame) -> DataFrame:
    """Return each distinct `cluster_id` of the new articles in `records`, with an equal `stored_id` column."""
    return select_new_articles(records).selectExpr("cluster_id AS stored_id", "cluster_id").distinct()


def select_changed_stories(stories: DataFrame, story_ids: DataFrame) -> DataFrame:
    """Return the `content` and `last_day` of the stored `stories` in `story_ids`, under their new `cluster_id`."""
    stored = stories.selectExpr("cluster_id AS stored_id", "content", "last_day")
    return stored.join(story_ids, "stored_id").drop("stored_id")


def build_update_input(
    records: DataFrame, queries: DataFrame | None, references: DataFrame | None, stories: DataFrame | None
) -> DataFrame:
    """Return the rows for `StoryInput`: those of `build_task_input`, and `stories` from `select_changed_stories`."""
    rows = build_task_input(records, queries, references, "fingerprint", "is_duplicate")
    if stories is None:
        rows = rows.selectExpr("*", "CAST(NULL AS BINARY) AS content")
    else:
        stories = stories.withColumn("shard", assign_shard(F.col("cluster_id")))
        rows = rows.unionByName(stories, allowMissingColumns=True)
    return rows.withColumn("fingerprint", F.coalesce("fingerprint", F.lit(0)))  # pandas has no null in a `long`


def build_next_state(
    task_results: DataFrame,
    records: DataFrame,
    state: StoryState | None,
    story_ids: DataFrame,
    history: History,
    language: str | None,
) -> StoryState:
    """Return the state after the run that had `records`, `story_ids` and `task_results` (`tables.UPDATE_RESULT`).

    `state` is the previous one, and `history` is this run's. Articles are tokenized in `language`.
    """
    results = task_results.where("story.content IS NOT NULL").select("cluster_id", "story.*")
    is_open = F.col("last_day") >= history.first_open_day
    changed_stories = results.where(is_open).drop("fingerprints")
    changed_stories = changed_stories.repartition(choose_partition_count(task_results))
    stories = map_batches(
        changed_stories, partial(profiles.add_profiles, history.build_statistics(), language), STORY_SCHEMA
    )
    fingerprints = (
        results.select(F.explode("fingerprints").alias("fingerprint"), "cluster_id")
        .groupBy("fingerprint")
        .agg(F.min("cluster_id").alias("cluster_id"), F.lit(history.day).alias("last_day"))
    )
    if state is not None:
        changed_ids = story_ids.selectExpr("stored_id AS cluster_id")
        stories = stories.unionByName(state.stories.where(is_open).join(changed_ids, "cluster_id", "left_anti"))
        is_recent = F.col("last_day") >= history.day - max(history.window, MIN_FINGERPRINT_DAYS)
        # An article that is still being sent is remembered, however old it is.
        resent = state.fingerprints.where(~is_recent).join(records.where("is_duplicate"), "fingerprint", "left_semi")
        remembered = state.fingerprints.where(is_recent).unionByName(resent)
        fingerprints = fingerprints.unionByName(_rename_stories(remembered, story_ids))
    return StoryState(history, stories, fingerprints)


def count_changes(task_results: DataFrame) -> dict[str, int]:
    """Return the numbers of new, updated and merged stories in `task_results` (`tables.UPDATE_RESULT`)."""
    changes = task_results.where("summary.change IS NOT NULL").select(
        "cluster_id", "summary.change", "summary.merged_ids"
    )
    counts = changes.distinct().selectExpr(
        "count_if(change = 'new') AS new_stories",
        "count_if(change = 'updated') AS updated_stories",
        "coalesce(sum(size(merged_ids)), 0) AS merged_stories",
    )
    return counts.collect()[0].asDict()


def _rename_stories(frame: DataFrame, story_ids: DataFrame) -> DataFrame:
    """Return `frame` with each `cluster_id` that is a `stored_id` of `story_ids` replaced by the surviving id."""
    merges = story_ids.where("stored_id != cluster_id").selectExpr(
        "stored_id AS cluster_id", "cluster_id AS surviving_id"
    )
    renamed = frame.join(merges, "cluster_id", "left")
    return renamed.withColumn("cluster_id", F.coalesce("surviving_id", "cluster_id")).drop("surviving_id")
