"""The `train` job: concept weights fitted to a set of references, for the `model` setting."""

from collections.abc import Sequence
from functools import partial
from io import BytesIO

from pyspark.sql import DataFrame, SparkSession

from nutgraf.errors import InputError
from nutgraf.evaluation.comparison import Comparison
from nutgraf.methods.learned.model import FILE_NAME, Model, load_model
from nutgraf.pipeline import load_job_settings
from nutgraf.settings import Settings
from nutgraf.settings.jobs import TrainSettings
from nutgraf.spark.readers import read_articles, read_queries, read_references
from nutgraf.spark.runtime.artifacts import download_artifacts, list_artifact_uris
from nutgraf.spark.transforms.training import MAX_CLUSTERS, collect_examples, collect_scores, select_training_rows
from nutgraf.training.examples import Examples, concatenate_examples
from nutgraf.training.fit import fit_model
from nutgraf.training.validation import FOLD_COUNT
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress

_MIN_CLUSTERS = 2


def run_train(spark: SparkSession, settings: TrainSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Fit and cross-validate a model on `settings.input` and `settings.references`, and write it to `settings.output`.

    Return the result. Raises InputError if fewer than two clusters have both articles and references.
    """
    keywords = {name: getattr(settings, name) for name in ("words", "language", "stats", "model")}
    summary_settings = load_job_settings(method="learned-coverage", **keywords)
    return execute_job(
        spark,
        "train",
        settings,
        progress,
        inputs=[
            settings.input,
            settings.references,
            settings.queries,
            settings.previous,
            *list_artifact_uris(summary_settings),
        ],
        recorded_settings=keywords | {"from_scratch": settings.from_scratch, "previous": settings.previous},
        outputs=[FILE_NAME],
        body=partial(_train_model, settings, summary_settings),
    )


def _train_model(settings: TrainSettings, summary_settings: Settings, job: JobContext) -> JobResult:
    """Fit and cross-validate a model, write it to the output of `job`, and commit the run."""
    summary_settings = download_artifacts(job.spark, summary_settings)
    initial_model = None if settings.from_scratch else load_model(summary_settings.model)
    with job.track_step("Extracting features"):
        articles = _read_clustered_articles(job, settings.input, settings)
        previous = None if settings.previous is None else _read_clustered_articles(job, settings.previous, settings)
        references = read_references(job.spark, settings.references, settings.reading)
        queries = None if settings.queries is None else read_queries(job.spark, settings.queries, settings.reading)
        rows = select_training_rows(articles, references, queries, previous).persist()
        if previous is not None and rows.where("is_previous").isEmpty():
            raise InputError(f"`previous` {settings.previous} has no usable article of a cluster with references")
        clusters = collect_examples(rows, summary_settings)
    if len(clusters) < _MIN_CLUSTERS:
        raise InputError(
            f"train needs {_MIN_CLUSTERS} clusters with both articles and references, and found {len(clusters)}"
        )
    if len(clusters) == MAX_CLUSTERS:
        job.add_notes([f"Trained on a fixed sample of {MAX_CLUSTERS:,} clusters, which is all that the model needs."])
    with job.track_step("Fitting"):
        _fit_clusters(clusters, initial_model).save(buffer := BytesIO())
        job.output.write_bytes(FILE_NAME, buffer.getvalue())
        baseline = {"starting model": initial_model} if initial_model else {}
        training_sets = {fold: [pair for pair in clusters if pair[0] != fold] for fold in dict(clusters)}
        models_by_fold = {
            fold: {"trained": _fit_clusters(training_set, initial_model)} | baseline
            for fold, training_set in training_sets.items()
            if training_set
        }
    with job.track_step("Cross-validating"):
        comparison, scores = Comparison(), collect_scores(rows, models_by_fold, summary_settings, settings.words)
        for cluster_id, scores_by_model in scores:
            comparison.add_cluster(cluster_id, scores_by_model)
        rows.unpersist()
    length = f"{settings.words} words" if settings.words else "the references' length"
    evaluation = {
        "clusters": len(scores),
        "methods": comparison.summarize_methods(),
        "unscored": {},
        "signature": f"{FOLD_COUNT}-fold cross-validation at {length}",
    }
    counts = {"clusters": len(clusters), "examples": sum(len(examples.weights) for _, examples in clusters)}
    return job.commit_run(counts, evaluation=evaluation)


def _read_clustered_articles(job: JobContext, path: str, settings: TrainSettings) -> DataFrame:
    """Return the article records at `path`. Raises InputError if they have no cluster column."""
    articles = read_articles(job.spark, path, settings.reading)
    if not articles.has_cluster_ids:
        raise InputError(f"{path} has no cluster_id column to match the references by")
    job.add_notes(articles.notes)
    return articles.frame


def _fit_clusters(clusters: Sequence[tuple[int, Examples]], initial_model: Model | None) -> Model:
    """Return a model fitted to all (fold, examples) pairs of `clusters`, starting from `initial_model` if any."""
    return fit_model(concatenate_examples([examples for _, examples in clusters]), initial_model)
