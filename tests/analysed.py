"""Test helpers that build analysed clusters from strings."""

from nutgraf import pipeline
from nutgraf.schema.records import Article


def make_cluster(*texts, language="en", title=None):
    """Return the analysed cluster with one article per element of `texts`."""
    return pipeline.analyse_cluster([Article(f"a{index}", text, title) for index, text in enumerate(texts)], language)


def get_sentences(text, language="en", title=None):
    """Return the sentence strings of `text`."""
    cluster = make_cluster(text, language=language, title=title)
    return [cluster.get_text(sentence) for sentence in range(len(cluster))]
