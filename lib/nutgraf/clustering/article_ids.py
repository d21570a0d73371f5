"""Article and story ids without Spark. `spark/transforms/clustering.py` computes the same values in SQL."""

from collections.abc import Iterable

from xxhash import xxh64_intdigest

from nutgraf.schema.records import Article

_SPARK_SEED = 42


def hash_article(article: Article) -> int:
    """Return the signed 64-bit id under which `article` is clustered.

    This is Spark's `xxhash64(text, title, date, language, isnull(title), isnull(date))`, in which each value that is
    not null is hashed with the previous hash as its seed, and a boolean is a 32-bit integer.
    """
    strings = article.text, article.title, article.date, article.language
    values = [string.encode(errors="replace") for string in strings if string is not None]
    values += [(string is None).to_bytes(4, "little") for string in (article.title, article.date)]
    digest = _SPARK_SEED
    for value in values:
        digest = xxh64_intdigest(value, digest)
    return digest - (digest >> 63 << 64)


def index_articles(articles: Iterable[Article]) -> dict[int, Article]:
    """Return the distinct `articles` by `hash_article`. Of several with one hash, the first by `outlet` is kept."""
    ordered = sorted(articles, key=lambda article: article.outlet or "", reverse=True)
    return {hash_article(article): article for article in ordered}


def format_story_id(story_key: int) -> str:
    """Return the `cluster_id` of the story whose minimum article id is `story_key`."""
    return f"story-{story_key % 2**64:016x}"
