"""The `update` job: add new articles to the open stories of the previous run, and summarize those that changed."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pyspark.sql import DataFrame, SparkSession

from nutgraf.clustering.history import History
from nutgraf.errors import InputError
from nutgraf.schema.tables import UPDATE_RESULT
from nutgraf.settings.update import UpdateSettings
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.runtime.partitioning import choose_partition_count
from nutgraf.spark.storage import story_state
from nutgraf.spark.storage.checkpoints import checkpoint_frame, checkpoint_shards
from nutgraf.spark.storage.story_state import StoryState
from nutgraf.spark.transforms import update
from nutgraf.spark.transforms.clustering import build_term_counts
from nutgraf.spark.transforms.summarization import compute_task_results
from nutgraf.tasks.update import StoryInput, UpdateRun
from nutgraf.workflows import summarize
from nutgraf.workflows.context import JobContext, JobResult
from nutgraf.workflows.progress import NO_PROGRESS, Progress


def run_update(spark: SparkSession, settings: UpdateSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Add `settings.input` to the stories of `settings.previous`, write `settings.output`, and return the result.

    An interrupted run resumes. Steps and notes go to `progress`. Raises InputError if the input, the output directory
    or the previous state is unusable, or if that state was written with conflicting settings.
    """
    inputs = []
    if settings.previous is not None:
        previous = HadoopPath(spark, settings.previous)
        if previous.uri == HadoopPath(spark, settings.output).uri:
            raise InputError(f"`previous` and the output are both {previous}; give each run a directory of its own")
        inputs.append((previous / story_state.DIRECTORY_NAME).uri)
    return summarize.execute_summary_job(
        spark,
        "update",
        settings,
        progress,
        _update_stories,
        inputs=inputs,
        recorded_settings={"window": settings.window},
        outputs=[story_state.DIRECTORY_NAME],
    )


def _update_stories(job: JobContext, settings: UpdateSettings) -> JobResult:
    """Add `settings.input` to the previous stories, write the tables and the next state, and commit `job`."""
    articles, queries, references = summarize.read_inputs(job, settings)
    language, has_cluster_ids = settings.summary.language, articles.has_cluster_ids
    state_settings = {"window": settings.window, "language": language, "has_cluster_ids": has_cluster_ids}
    with job.track_step("Reading"):
        state = (
            None if settings.previous is None else story_state.read_state(job.spark, settings.previous, state_settings)
        )
        build_records = partial(update.mark_duplicates, articles.frame, state)
        records = checkpoint_frame(job.spark, job.output.scratch / "records", build_records)
    previous_history = state.history if state else History(settings.window)

    with job.track_step("Grouping into stories"):
        if has_cluster_ids:
            history = update.advance_history(previous_history, update.select_new_articles(records), None)
            state, story_ids = state and update.shift_days(state, history), update.list_given_ids(records)
        else:
            history, state, matches = _match_stories(job, records, state, previous_history, language)
            records, story_ids = update.apply_matches(records, matches, previous_history.article_count)

    with job.track_step("Summarizing"):
        run = UpdateRun(previous_history.article_count, history.day, settings.window, has_cluster_ids)
        transform = partial(
            compute_task_results,
            settings=settings.summary,
            is_scored=references is not None,
            make_cluster=partial(StoryInput, run=run),
            schema=UPDATE_RESULT,
        )
        stories = None
        if state is not None:  # saved, so that the task count follows their size and not that of the whole state
            select_stories = partial(update.select_changed_stories, state.stories, story_ids)
            stories = checkpoint_frame(job.spark, job.output.scratch / "stories", select_stories)
        rows = update.build_update_input(records, queries, references, stories)
        task_results = checkpoint_shards(job.output.checkpoints / "task_results", rows, transform, UPDATE_RESULT)

    counts, report_data = summarize.write_results(job, settings, task_results)
    if state is None or (counts["rejected"] and not counts["duplicate"]):  # a day may have nothing new
        summarize.require_summaries(job, settings, counts)
    with job.track_step("Saving the state"), ThreadPoolExecutor() as pool:
        change_counts = pool.submit(update.count_changes, task_results)
        next_state = update.build_next_state(task_results, records, state, story_ids, history, language)
        directory = job.output.get_staged_path(story_state.DIRECTORY_NAME)
        open_count = story_state.write_state(directory, next_state, state_settings)
    counts |= change_counts.result() | {"open_stories": open_count}
    return job.commit_run(counts, report_data, exit_code=1 if counts["failed"] else 0)


def _match_stories(
    job: JobContext, records: DataFrame, state: StoryState | None, previous_history: History, language: str | None
) -> tuple[History, StoryState | None, DataFrame]:
    """Return the history after `records`, `state` on its clock, and the checkpointed result of `match_stories`."""
    new_articles = update.select_new_articles(records)
    # The salt keeps a new story from taking the id of an old one whose first article is sent again.
    salt = previous_history.article_count
    build_rows = partial(build_term_counts, new_articles, choose_partition_count(records), language, salt)
    term_rows = checkpoint_frame(job.spark, job.output.scratch / "terms", build_rows)
    history = update.advance_history(previous_history, new_articles, term_rows)
    state = state and update.shift_days(state, history)
    article_count = history.article_count - previous_history.article_count
    match = partial(update.match_stories, term_rows, article_count, history, state.stories if state else None)
    return history, state, checkpoint_frame(job.spark, job.output.checkpoints / "matches", match)
