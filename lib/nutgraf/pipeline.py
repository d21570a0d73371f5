"""Articles to summaries. The Python API, `brief` and the Spark UDF all come through here."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from nutgraf.discourse.ordering import order_sentences
from nutgraf.embeddings import encoders, vector_files
from nutgraf.errors import InputError
from nutgraf.headlines.selection import select_headline
from nutgraf.methods import METHODS
from nutgraf.methods.base import get_candidates
from nutgraf.methods.learned import model
from nutgraf.schema.records import Article, Sentence, Summary, deduplicate_articles
from nutgraf.settings import Settings
from nutgraf.settings.loading import build_settings
from nutgraf.text import corpus_statistics, languages
from nutgraf.text.cluster import Cluster
from nutgraf.text.keywords import extract_keywords
from nutgraf.text.relevance import match_query
from nutgraf.text.typography import normalize_spacing

# By setting: the artifact's name in the output directory of the job that writes it.
ARTIFACT_FILE_NAMES = {
    "vectors": vector_files.FILE_NAME,
    "model": model.FILE_NAME,
    "stats": corpus_statistics.FILE_NAME,
}
MAX_ANALYSED_CHARACTERS = 50_000_000  # of one cluster; analysis takes about 20 bytes of memory for each
_ONLY_REPEATS_MESSAGE = "the articles only repeat the previous ones"
_URI_SCHEME = re.compile(r"[a-zA-Z][\w+.-]+:/")


def load_settings(config: str | os.PathLike[str] | None = None, **keywords: Any) -> Settings:
    """Return the validated settings of the TOML file `config`, overridden by the `keywords` that are not None.

    Raises InputError for an unknown name, an invalid value or an artifact that does not open.
    """
    if config is None and all(value is None for value in keywords.values()):
        return _load_default_settings()
    settings = load_job_settings(config, **keywords)
    for name, uri in get_remote_artifacts(settings).items():
        raise InputError(f"`{name}` {uri}: only a job can read a URI; copy the file and give its local path")
    return settings


@cache
def _load_default_settings() -> Settings:
    return load_job_settings()


def load_job_settings(config: str | os.PathLike[str] | None = None, **keywords: Any) -> Settings:
    """Return what `load_settings` does for `config` and `keywords`, but allow an artifact to be a URI."""
    settings = build_settings({name: method.parameters for name, method in METHODS.items()}, config, keywords)
    resolve_artifact_paths(settings)
    return settings


def get_remote_artifacts(settings: Settings) -> dict[str, str]:
    """Return the `vectors`, `model` and `stats` of `settings` that are URIs, such as s3a://bucket/stats, by setting."""
    return {name: uri for name in ARTIFACT_FILE_NAMES if _URI_SCHEME.match(uri := getattr(settings, name) or "")}


def resolve_artifact_paths(settings: Settings) -> dict[str, Path]:
    """Return the local file behind each of the `vectors`, `model` and `stats` that `settings` names, by setting.

    Each file is opened, so an invalid one raises InputError here and not on an executor. URIs are skipped.
    """
    local_settings: dict[str, Any] = dict.fromkeys(get_remote_artifacts(settings))
    settings, paths = replace(settings, **local_settings), {}
    if settings.vectors:
        encoders.load_file_encoder(settings.vectors)
        paths["vectors"] = vector_files.prepare_vector_file(settings.vectors)
    if settings.model:
        model.load_model(settings.model)
        paths["model"] = model.resolve_model_file(settings.model)
    if settings.stats:
        corpus_statistics.load_statistics(settings.stats)
        paths["stats"] = corpus_statistics.resolve_statistics_file(settings.stats)
    return paths


def analyse_cluster(
    articles: Sequence[Article],
    language: str | None = None,
    stats: str | None = None,
    previous_articles: Sequence[Article] = (),
) -> Cluster:
    """Return the analysed Cluster of `articles`, deduplicated and sorted, so that their order does not matter.

    `language` is an ISO 639-1 code, or None to identify it. `stats` is the path of corpus statistics, if any.
    `previous_articles` become `Cluster.previous`.
    """
    distinct_articles = deduplicate_articles(articles)
    rules = languages.load_language(language or languages.identify_language(distinct_articles))
    statistics = corpus_statistics.load_statistics(stats) if stats else None
    distinct_previous = _truncate_articles(deduplicate_articles(previous_articles))
    previous = Cluster(distinct_previous, rules, statistics) if distinct_previous else None
    return Cluster(_truncate_articles(distinct_articles), rules, statistics, previous)


def _find_length_limit(articles: Sequence[Article]) -> int | None:
    """Return the greatest article length that keeps `articles` within MAX_ANALYSED_CHARACTERS, or None if they fit."""
    lengths = [len(article.text) for article in articles]
    if sum(lengths) <= MAX_ANALYSED_CHARACTERS:
        return None
    limits = range(1, max(lengths))
    return bisect_right(limits, MAX_ANALYSED_CHARACTERS, key=lambda limit: sum(min(limit, n) for n in lengths))


def _truncate_articles(articles: list[Article]) -> list[Article]:
    """Return `articles` cut to `_find_length_limit`, with an ellipsis that marks the last sentence as incomplete."""
    limit = _find_length_limit(articles)
    return [a._replace(text=a.text[: limit - 1] + "…") if limit and len(a.text) > limit else a for a in articles]


def summarize_cluster(articles: Sequence[Article], settings: Settings, query: str | None = None) -> list[Summary]:
    """Return one Summary of `articles` for each method of `settings`. A non-blank `query` overrides `settings.query`.

    An exception becomes a summary with the status "failed", so that one cluster never stops a run.
    """
    return summarize_update(articles, (), settings, query)


def summarize_update(
    articles: Sequence[Article], previous_articles: Sequence[Article], settings: Settings, query: str | None = None
) -> list[Summary]:
    """Return, for each method of `settings`, a Summary of what `articles` add to `previous_articles`.

    Its sentences, counts and dates are those of `articles`, and its status is "empty" if they only repeat. `query` and
    exceptions are handled as in `summarize_cluster`.
    """
    if query and query.strip():
        settings = replace(settings, query=query.strip())
    try:
        cluster = analyse_cluster(articles, settings.language, settings.stats, previous_articles)
        dates = [article.date for article in cluster.articles if article.date]
        outlet_counts = Counter(article.outlet for article in cluster.articles if article.outlet)
        cluster_fields: dict[str, Any] = {
            "articles": len(cluster.articles),
            "first_date": min(dates, default=None),
            "last_date": max(dates, default=None),
            "language": cluster.language.code,
            "outlets": tuple(outlet for outlet, _ in outlet_counts.most_common()),
            "keywords": extract_keywords(cluster),
            "relevance": cluster.get_cached(match_query, settings.query).relevance,
        }
    except Exception as error:
        return [Summary(name, "failed", format_error(error), articles=len(articles)) for name in settings.methods]
    summaries = []
    for name in settings.methods:
        try:
            summaries.append(Summary(name, **summarize_analysed(cluster, name, settings), **cluster_fields))
        except Exception as error:
            summaries.append(Summary(name, "failed", format_error(error), **cluster_fields))
    if _find_length_limit(articles) and (limit := _find_length_limit(deduplicate_articles(articles))):
        remark = f"the cluster is so large that only the first {limit:,} characters of each article were analysed"
        return [replace(summary, message="; ".join(filter(None, (summary.message, remark)))) for summary in summaries]
    return summaries


def summarize_analysed(cluster: Cluster, method_name: str, settings: Settings) -> dict[str, Any]:
    """Run the method `method_name` on `cluster`, and return the fields of a Summary that depend on the method.

    If no sentence is a candidate, the method is not run and `status` is "empty". If it selects nothing, the first
    candidate is used, or an update is "empty". Raises RuntimeError if the method exceeds `settings.words`.
    """
    candidate_indices = get_candidates(cluster, settings.words)
    if not len(candidate_indices):
        message = _describe_empty_summary(cluster, settings.words)
        return {"status": "empty", "message": message, "headline": select_headline(cluster)}
    method = METHODS[method_name]
    selection = method.select(cluster, settings, settings.parameters.get(method_name, method.parameters))
    if not len(selection.sentences) and cluster.previous is not None:
        return {"status": "empty", "message": _ONLY_REPEATS_MESSAGE, "headline": select_headline(cluster)}
    if not len(selection.sentences):  # no concept had any weight, as in a text of stop words
        selection = replace(selection, sentences=candidate_indices[:1].tolist())
    indices = selection.sentences if selection.ordered else order_sentences(cluster, selection.sentences)
    sentences = tuple(build_sentence(cluster, index, selection.texts.get(index)) for index in indices)
    word_count = sum(len(cluster.language.split_words(sentence.text)) for sentence in sentences)
    if word_count > settings.words:
        raise RuntimeError(f"{method_name} selected {word_count} words for a budget of {settings.words}")
    query_remark = f"{method_name} does not use the query" if settings.query and not method.uses_query else None
    match_remark = cluster.get_cached(match_query, settings.query).message
    return {
        "status": "ok",
        "message": "; ".join(filter(None, (query_remark, selection.message, match_remark))) or None,
        "headline": select_headline(cluster, indices),
        "sentences": sentences,
        "words": word_count,
        "objective": selection.objective,
        "optimal": selection.optimal,
    }


def _describe_empty_summary(cluster: Cluster, word_budget: int) -> str:
    """Return the reason that `cluster` has no candidate sentence for `word_budget`."""
    if not cluster.lengths.any():
        return "the articles hold no text"
    if not len(get_candidates(cluster, int(cluster.lengths.max()))):
        return "no sentence is usable" if cluster.previous is None else _ONLY_REPEATS_MESSAGE
    return f"no {'' if cluster.previous is None else 'new '}sentence fits in {word_budget} words"


def build_sentence(cluster: Cluster, index: int, trimmed_text: str | None = None) -> Sentence:
    """Return the Sentence at `index` of `cluster`, with its source, and with `trimmed_text` as its text if given."""
    article = cluster.articles[cluster.article.item(index)]
    text = normalize_spacing(trimmed_text or cluster.get_text(index))
    return Sentence(*cluster.get_source(index), text, article.date, article.outlet, article.url)


def format_error(error: Exception) -> str:
    """Return "TYPE: MESSAGE" for `error`, as the `message` of a failed result."""
    return f"{type(error).__name__}: {error}"
