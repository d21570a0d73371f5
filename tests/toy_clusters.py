"""Clusters of animal names, small enough to compute by hand or by brute force."""

import random

import numpy as np

from nutgraf import pipeline
from nutgraf.methods.common.candidate_pool import build_candidate_pool
from nutgraf.schema.records import Article
from nutgraf.settings import Settings

ANIMALS = ["ant", "bee", "cat", "dog", "elk", "fox", "gnu", "hen", "jay", "koi", "owl", "pig", "ram", "rat", "yak"]

# Counts: ant 3, bee 2, the other five 1. IDF, ln(5 / sentences): ant 0.511, bee 0.916, the others 1.609.
# Cosines with "ant bee": 0.546, 0.107 and 0.
FOUR_SENTENCES = ["ant bee. ant bee cat. ant dog gnu. elk fox"]


def make_articles(texts):
    """Return one article for each of `texts`, which hold lower-case sentences separated by ". "."""
    return [
        Article(f"{i:05}", " ".join(f"{sentence.capitalize()}." for sentence in text.split(". ")))
        for i, text in enumerate(texts)
    ]


def summarize_texts(method, texts, word_budget, language="en", **overrides):
    """Return the summary of `texts` by `method` under the settings `overrides`, asserting that its status is ok."""
    settings = pipeline.load_settings(method=method, words=word_budget, language=language, **overrides)
    (summary,) = pipeline.summarize_cluster(make_articles(texts), settings)
    assert summary.status == "ok", summary.message
    return summary


def select_sentences(method, texts, word_budget, **overrides):
    """Return the set of sentences that `method` selects from `texts`, with no minimum sentence length."""
    return get_sentences(summarize_texts(method, texts, word_budget, least_words=0, **overrides))


def get_sentences(summary):
    """Return the set of sentences of `summary`, in lower case and without full stops."""
    return {sentence.text.lower().rstrip(".") for sentence in summary.sentences}


def generate_random_texts(seed, sentence_count=14):
    """Return three texts with `sentence_count` distinct sentences in all and a skewed word distribution."""
    rng = random.Random(seed)
    bags = {}
    while len(bags) < sentence_count:
        words = rng.choices(ANIMALS, range(len(ANIMALS), 0, -1), k=rng.randint(3, 8))
        bags[frozenset(words)] = " ".join(words)
    return [". ".join(list(bags.values())[start::3]) for start in range(3)]


def make_pool(texts, word_budget=100, least_words=0, query=None):
    """Return the candidate pool of `texts` for `word_budget`, the minimum length `least_words` and `query`."""
    cluster = pipeline.analyse_cluster(make_articles(texts), "en")
    return build_candidate_pool(cluster, Settings(words=word_budget, query=query), least_words, uses_query=True)


class DenseReference:
    """The sentences of `texts` as dense arrays, computed without the package."""

    def __init__(self, texts):
        self.sentences = [sentence for text in texts for sentence in text.split(". ")]
        self.counts = np.array([[s.split().count(word) for word in ANIMALS] for s in self.sentences], float)
        self.lengths = self.counts.sum(axis=1)
        self.idf = np.log((len(self.counts) + 1) / np.maximum((self.counts > 0).sum(axis=0), 1))
        self.vectors = normalize_rows(self.counts * self.idf)
        self.graph = self.vectors @ self.vectors.T - np.eye(len(self.counts))

    def select_greedily(self, word_budget, score):
        """Return the indices selected greedily by `score(selected, sentence)` until none fits `word_budget`."""
        selected = []
        while fitting := [
            s for s in range(len(self.counts)) if s not in selected and self.count_words([*selected, s]) <= word_budget
        ]:
            selected.append(max(fitting, key=lambda s: score(selected, s)))
        return selected

    def count_words(self, selected):
        """Return the total word count of the sentence indices `selected`."""
        return self.lengths[list(selected)].sum()

    def get_texts(self, selected):
        """Return the set of texts of the sentence indices `selected`."""
        return {self.sentences[s] for s in selected}


def normalize_rows(matrix):
    """Return `matrix` with each row scaled to L2 norm 1."""
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def solve_pagerank(graph, damping=0.85):
    """Return the PageRank of each node of `graph` by solving the linear system directly."""
    totals = graph.sum(axis=1, keepdims=True)
    transitions = np.where(totals > 1e-9, graph / np.maximum(totals, 1e-9), 1 / len(graph))
    return np.linalg.solve(
        np.eye(len(graph)) - damping * transitions.T, np.full(len(graph), (1 - damping) / len(graph))
    )
