"""Training examples: concepts, their features, and the fraction of the references that contain each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nutgraf import pipeline
from nutgraf.methods import learned
from nutgraf.methods.base import get_candidates
from nutgraf.methods.learned.concept_features import PRIOR_OFFSET, Concepts
from nutgraf.numeric.arrays import FloatArray
from nutgraf.schema import records
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.text.cluster import Cluster

_MIN_BUDGET = 30
_PRIOR_DROPOUT_RATE = 0.5  # the default method, and every language but English, has no priors
_NEGATIVE_SAMPLE_RATE = 0.25  # for concepts in no reference; sampled ones are weighted by its inverse


class Examples(NamedTuple):
    """Parallel arrays indexed by example: fixed-point feature rows, target probabilities and sample weights."""

    inputs: NDArray[np.int16]
    targets: FloatArray
    weights: FloatArray


def concatenate_examples(parts: Sequence[Examples]) -> Examples:
    """Return the examples of all `parts`, in order."""
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def extract_examples(
    articles: Sequence[Article],
    references: Sequence[str],
    settings: Settings,
    previous_articles: Sequence[Article] = (),
) -> Examples | None:
    """Return the examples of the cluster `articles` and of subsamples of it, labelled by the texts `references`.

    With `previous_articles`, the references are update summaries. Return None if the cluster has no candidate sentence.
    Sampling is seeded by `references`.
    """
    articles, previous_articles = map(records.deduplicate_articles, (articles, previous_articles))
    rng = np.random.default_rng(crc32("".join(sorted(references)).encode(errors="replace")))
    parts = []
    for article_subset, query, weight in _augment_cluster(articles, settings.query, rng):
        previous_subset = _sample_previous_articles(previous_articles, len(article_subset) < len(articles), rng)
        cluster = pipeline.analyse_cluster(article_subset, settings.language, settings.stats, previous_subset)
        word_budget = estimate_word_budget(cluster, references)
        if not len(get_candidates(cluster, word_budget)):
            continue
        is_readable = bool(rng.integers(2))  # the model serves both small and large candidate sets
        concepts = learned.prepare_cluster(cluster, word_budget, query, verbatim=False, readable=is_readable).concepts
        targets = _compute_targets(cluster, concepts, references)
        is_sampled = (targets > 0) | (rng.random(len(targets)) < _NEGATIVE_SAMPLE_RATE)
        # Each reference is one observation, so the weight grows with the reference count, up to 4.
        weights = weight * min(len(references), 4) * np.where(targets > 0, 1, 1 / _NEGATIVE_SAMPLE_RATE)
        inputs = concepts.build_inputs_with_priors(cluster)[is_sampled].astype(np.int16)
        inputs[rng.random(len(inputs)) < _PRIOR_DROPOUT_RATE, PRIOR_OFFSET:] = 0
        parts.append(Examples(inputs, targets[is_sampled], weights[is_sampled].astype(np.float32)))
    return concatenate_examples(parts) if parts else None


def estimate_word_budget(cluster: Cluster, references: Sequence[str]) -> int:
    """Return the mean word count of `references` in the language of `cluster`, but at least _MIN_BUDGET."""
    return max(_MIN_BUDGET, sum(len(cluster.language.split_words(text)) for text in references) // len(references))


def _augment_cluster(
    articles: list[Article], query: str | None, rng: np.random.Generator
) -> Iterator[tuple[list[Article], str | None, float]]:
    """Yield (articles, query, sample weight) for each variant of the cluster `articles`.

    The variants are the original, one without titles or `query`, and random subsets that keep the titles, the dates and
    `query` at random.
    """
    yield articles, query, 1
    yield [article._replace(title=None) for article in articles], None, 1
    for size in sorted({len(articles) * tenths // 10 for tenths in (1, 2, 3, 5, 7, 8)} - {0}):
        has_titles, has_dates, has_query = rng.random(3) < (0.5, 0.6, 0.5)
        article_subset = [articles[i] for i in rng.permutation(len(articles))[:size]]
        article_subset = [
            a._replace(title=a.title if has_titles else None, date=a.date if has_dates else None)
            for a in article_subset
        ]
        yield article_subset, query if has_query else None, 0.5


def _sample_previous_articles(articles: list[Article], is_subsampled: bool, rng: np.random.Generator) -> list[Article]:
    """Return a random non-empty subset of `articles` if `is_subsampled`, otherwise all of them."""
    if not (articles and is_subsampled):
        return articles
    return [articles[i] for i in rng.permutation(len(articles))[: rng.integers(len(articles)) + 1]]


def _compute_targets(cluster: Cluster, concepts: Concepts, references: Sequence[str]) -> FloatArray:
    """Return, for each of the `concepts` of `cluster`, the fraction of `references` that contain it."""
    terms = concepts.terms.astype(np.int64)
    keys = np.concatenate((terms, (terms[concepts.first_word_ids] + 1) << 32 | terms[concepts.second_word_ids]))
    matches = []
    for reference in references:
        term_ids = cluster.look_up_terms(reference).astype(np.int64)
        matches.append(
            np.isin(
                keys,
                np.concatenate((term_ids, (term_ids[:-1] + 1) << 32 | term_ids[1:]))[_get_known_ngram_mask(term_ids)],
            )
        )
    return np.mean(matches, axis=0, dtype=np.float32)


def _get_known_ngram_mask(term_ids: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return a mask over the words, then the bigrams, of `term_ids`: true if the cluster has all of its terms.

    A negative id denotes a term that is not in the cluster.
    """
    is_known = term_ids >= 0
    return np.concatenate((is_known, is_known[:-1] & is_known[1:]))
