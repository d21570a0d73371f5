"""The `embed` job: word2vec vectors trained on an archive, for the `vectors` setting."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pyspark.sql import SparkSession

from nutgraf.corpus.word2vec import train_word2vec
from nutgraf.embeddings.vector_files import FILE_NAME, require_gensim
from nutgraf.settings.jobs import EmbedSettings
from nutgraf.spark.transforms.record_counts import build_record_counts, require_used_records, write_rejected_records
from nutgraf.spark.transforms.word2vec_corpus import write_corpus
from nutgraf.workflows.context import JobContext, JobResult, execute_job
from nutgraf.workflows.progress import NO_PROGRESS, Progress

_RECORDED_SETTINGS = ("dimensions", "window", "min_count", "epochs", "threads", "language")
_MIN_ADVISED_WORDS = 1_000_000


def run_embed(spark: SparkSession, settings: EmbedSettings, progress: Progress = NO_PROGRESS) -> JobResult:
    """Train word2vec on `settings.input`, write the vectors to `settings.output`, and return the result.

    Raises InputError if gensim is missing, or if the input or the output directory is unusable.
    """
    require_gensim("embed")
    settings = replace(settings, reading=settings.reading.ignore_cluster_column())
    return execute_job(
        spark,
        "embed",
        settings,
        progress,
        inputs=[settings.input],
        recorded_settings={name: getattr(settings, name) for name in _RECORDED_SETTINGS},
        outputs=[FILE_NAME, "rejected"],
        body=partial(_train_vectors, settings),
    )


def _train_vectors(settings: EmbedSettings, job: JobContext) -> JobResult:
    """Train word2vec on `settings.input`, write the vectors to the output of `job`, and commit the run."""
    articles = job.read_articles(settings.input, settings.reading)
    with TemporaryDirectory(prefix="nutgraf-") as directory:
        corpus_path, vector_path = Path(directory, "corpus.txt"), Path(directory, FILE_NAME)
        with job.track_step("Tokenising"):
            status_counts = write_corpus(articles.frame, corpus_path, settings.language)
            counts = build_record_counts(status_counts, write_rejected_records(articles.frame, job.output))
            require_used_records(settings.input, counts)
        with job.track_step("Training"):
            vectors = train_word2vec(corpus_path, settings)
            vectors.save_word2vec_format(vector_path, binary=True)
            job.output.upload_file(FILE_NAME, vector_path)
    counts |= {"vectors": len(vectors), "words": int(vectors.expandos["count"].sum())}
    if counts["words"] < _MIN_ADVISED_WORDS:
        job.add_notes([f"{counts['words']:,} words are too few for good vectors; word2vec needs millions."])
    return job.commit_run(counts)
