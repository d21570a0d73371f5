"""`nutgraf embed`."""

from typing import TYPE_CHECKING

from nutgraf.cli.results import print_record_counts
from nutgraf.cli.spark_jobs import define_spark_command
from nutgraf.cli.terminal import print_stdout
from nutgraf.settings.jobs import EmbedSettings

if TYPE_CHECKING:
    from nutgraf.workflows.context import JobResult

DESCRIPTION = "train word2vec on an archive, for --vectors"
EXAMPLE = "nutgraf embed articles.jsonl archive-vectors --dimensions 200"


def _require_gensim() -> None:
    from nutgraf.embeddings.vector_files import require_gensim  # slow to import, and `--help` does without it

    require_gensim("embed")


def _print_result(settings: EmbedSettings, result: JobResult) -> None:
    counts = result.run["counts"]
    print_record_counts(counts)
    print_stdout(f"Vectors: {counts['vectors']:,} of {settings.dimensions} dimensions, from {counts['words']:,} words")
    print_stdout(f"\nUse them: nutgraf summarize INPUT OUTPUT --vectors {settings.output.rstrip('/')}")


configure_parser, run_command = define_spark_command("embed", EmbedSettings, _print_result, _require_gensim)
