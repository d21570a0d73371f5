"""The executor functions of `train`: examples and cross-validated scores for one cluster."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from nutgraf.methods.learned.model import Model
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.tasks.records import make_article
from nutgraf.training import examples, validation

EXAMPLE_SCHEMA = "cluster_id string, fold int, inputs binary, targets binary, weights binary"
SCORE_SCHEMA = "cluster_id string, scores map<string, array<double>>"


def generate_example_rows(settings: Settings, cluster_id: str, rows: list[Any]) -> Iterator[dict[str, Any]]:
    """Yield the EXAMPLE_SCHEMA row for one cluster's article, reference and query `rows`, unless it has no example."""
    articles, previous, references, settings = _split_rows(rows, settings)
    if articles and (arrays := examples.extract_examples(articles, references, settings, previous)):
        buffers = dict(zip(("inputs", "targets", "weights"), (array.tobytes() for array in arrays), strict=True))
        yield {"cluster_id": cluster_id, "fold": validation.assign_fold(previous or articles), **buffers}


def generate_score_rows(
    settings: Settings,
    models_by_fold: Mapping[int, Mapping[str, Model]],
    word_budget: int | None,
    cluster_id: str,
    rows: list[Any],
) -> Iterator[dict[str, Any]]:
    """Yield the SCORE_SCHEMA row for one cluster's `rows`, under the models that were fitted without its fold.

    A `word_budget` of None means the mean length of the cluster's references.
    """
    articles, previous, references, settings = _split_rows(rows, settings)
    if articles and (models := models_by_fold.get(validation.assign_fold(previous or articles))):
        scores = validation.score_models(articles, references, models, settings, word_budget, previous)
        yield {"cluster_id": cluster_id, "scores": scores}


def _split_rows(rows: list[Any], settings: Settings) -> tuple[list[Article], list[Article], list[str], Settings]:
    """Return the articles, previous articles and references in `rows`, and `settings` with the query in them."""
    articles = [make_article(row) for row in rows if row.text is not None and not row.is_previous]
    previous = [make_article(row) for row in rows if row.text is not None and row.is_previous]
    query = min((row.query for row in rows if row.query), default=None)
    return articles, previous, sorted(row.reference for row in rows if row.reference), replace(settings, query=query)
