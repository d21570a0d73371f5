"""Selection of the articles that match a query. Spark applies the same patterns to an archive."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nutgraf.errors import InputError
from nutgraf.schema.records import Article
from nutgraf.text.languages import Language, load_language
from nutgraf.text.queries import extract_query_words
from nutgraf.text.stemming import stem_words

MAX_RETRIEVED_ARTICLES = 5000
_MAX_QUERY_WORDS = 50
_MIN_PREFIX_LENGTH = 4  # a shorter one starts too many unrelated words
_HAN = re.compile("[\u4e00-\u9fff]")


class QueryPatterns(NamedTuple):
    """One pattern for each distinct word of a query, valid in Python and in Java, for lower-case text."""

    prefixes: tuple[str, ...]  # the literal that each pattern starts with
    patterns: tuple[str, ...]
    required_count: int  # of the patterns that an article must match


def compile_query(query: str, language_code: str | None) -> QueryPatterns:
    """Return the patterns for `query`, which is in `language_code` or, if that is None, in English, French or Chinese.

    An article must match every word of a query of up to three words, and half of a longer one's, but at least three.
    Raises InputError if `query` has no word that carries weight, or too many.
    """
    language = load_language(language_code) if language_code else _infer_query_language(query)
    words = [word.lower() for word in extract_query_words(query, language)]
    patterns = {}
    for word, stem in zip(words, stem_words(words, language), strict=True):
        prefix = next(stem[:length] for length in range(len(stem), -1, -1) if word.startswith(stem[:length]))
        if language.needs_segmentation:
            patterns[word] = word
        elif len(prefix) >= _MIN_PREFIX_LENGTH and word.isalpha():
            patterns[prefix] = rf"{prefix}(?<!\w{prefix})"
        else:
            prefix = prefix if word == prefix + "s" else word
            patterns[prefix] = rf"{prefix}(?<!\w{prefix})s?(?!\w)"
    if not patterns:
        raise InputError(f"the query {query!r} has only common words; name its subject")
    if len(patterns) > _MAX_QUERY_WORDS:
        raise InputError(f"a query has {len(patterns):,} distinct words; the limit is {_MAX_QUERY_WORDS}")
    required_count = min(len(patterns), max(3, -(-len(patterns) // 2)))
    return QueryPatterns(tuple(patterns), tuple(patterns.values()), required_count)


def _infer_query_language(query: str) -> Language:
    """Return the language of `query`, by its script and stop words: it is too short for the classifier."""
    if _HAN.search(query):
        return load_language("zh")
    english, french = load_language("en"), load_language("fr")
    return (
        french if len(extract_query_words(query, french)) + 2 <= len(extract_query_words(query, english)) else english
    )


def compute_match_score(article: Article, query: QueryPatterns) -> int:
    """Return how often the title and text of `article` have the rarest required word of `query`; 0 is no match."""
    text = f"{article.title or ''} {article.text}".lower()
    return sorted(len(re.findall(pattern, text)) for pattern in query.patterns)[-query.required_count]


def retrieve_articles(articles: Sequence[Article], query: QueryPatterns) -> list[Article]:
    """Return the `articles` that match `query`, best first, up to MAX_RETRIEVED_ARTICLES."""
    matches = [(score, article) for article in articles if (score := compute_match_score(article, query))]
    matches.sort(key=lambda match: (-match[0], match[1].doc_id, match[1].date or "", match[1].text))
    return [article for _, article in matches[:MAX_RETRIEVED_ARTICLES]]
