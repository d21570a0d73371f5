"""Cross-validation: each cluster is summarized by a model that was fitted without it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from zlib import crc32

from nutgraf import pipeline
from nutgraf.evaluation import References
from nutgraf.methods import learned
from nutgraf.methods.base import get_candidates
from nutgraf.methods.learned.model import Model
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.training.examples import estimate_word_budget

FOLD_COUNT = 4


def assign_fold(articles: Sequence[Article]) -> int:
    """Return the fold index, below FOLD_COUNT, of the cluster `articles`.

    It is a hash of the text, so a cluster stored under two ids is never in both the training and the test set.
    """
    return crc32(min(article.text for article in articles).encode(errors="replace")) % FOLD_COUNT


def score_models(
    articles: Sequence[Article],
    reference_texts: Sequence[str],
    models: Mapping[str, Model],
    settings: Settings,
    word_budget: int | None,
    previous_articles: Sequence[Article] = (),
) -> dict[str, list[float]]:
    """Return, by name in `models`, the recall, precision and F1 of each ROUGE metric as one flat list.

    Each model's summary of `articles` is scored against `reference_texts`, at their mean length if `word_budget` is
    None. With `previous_articles` it is an update. The result is empty if the cluster has no candidate sentence.
    """
    cluster = pipeline.analyse_cluster(articles, settings.language, settings.stats, previous_articles)
    settings = replace(settings, words=word_budget or estimate_word_budget(cluster, reference_texts))
    if not len(get_candidates(cluster, settings.words)):
        return {}
    parameters = settings.parameters["learned-coverage"]
    prepared = learned.prepare_cluster(cluster, settings.words, settings.query, settings.verbatim, parameters.readable)
    inputs, references = (
        prepared.concepts.build_inputs_with_priors(cluster),
        References(reference_texts, settings.words, cluster.language.code),
    )
    scores = {}
    for name, model in models.items():
        selection = learned.select_from_prepared(prepared, model.predict_probabilities(inputs), settings, parameters)
        summary = "\n".join(selection.texts[sentence] for sentence in selection.sentences)
        scores[name] = [value for score in references.score(summary).values() for value in score]
    return scores
