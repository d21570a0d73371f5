"""Small calls that together reach every kernel, with the argument types that the jobs use.

numba compiles a kernel for the types of an actual call. The articles are invented and model-written.
"""

from functools import partial

import pandas as pd

import nutgraf
from nutgraf import pipeline
from nutgraf.clustering.feed import Feed
from nutgraf.corpus import boilerplate, ngrams
from nutgraf.methods import METHODS
from nutgraf.schema.records import Article
from nutgraf.text.languages import classifier

_QUERY = "harbor bridge"
_SENTENCES = (
    "The harbor bridge in Port Alder closed on Monday after inspectors found cracks in two steel beams.",
    "Mayor Ruth Calloway said that the bridge would stay closed until the repairs are finished in March.",
    "She asked drivers to use the ferry, which will run every twenty minutes, according to city officials.",
    "Inspectors found cracks in two steel beams of the harbor bridge in Port Alder, which closed on Monday.",
    '"We will not take any risk with safety," Calloway told reporters outside the city hall.',
    "The repairs are expected to cost $4 million, and the state has offered to pay half of it.",
    "Shop owners near the harbor (most of them on Dock Street) fear that they will lose customers.",
    "The council will vote on Friday on a plan to replace the bridge, which was built in 1952.",
)
_ARTICLES = [
    Article(str(index), f"{' '.join(_SENTENCES[index:])}\n\n{_SENTENCES[0]}", title, f"2024-01-0{index + 1}")
    for index, title in enumerate(("Port Alder closes its harbor bridge over cracks", "Bridge repairs to begin", None))
]
_ROWS = [article._asdict() for article in _ARTICLES]
# Some kernels run only when a cluster has more distinct sentences than a method can consider.
_LARGE_CLUSTER = [" ".join(_SENTENCES).replace(" the ", f" the {year} ") for year in range(1950, 1980)]


def _analyse_text() -> None:
    """Compile the kernels that every method needs: those of tokens, sentences and headlines."""
    nutgraf.summarize([_SENTENCES[0]], "lead")
    nutgraf.summarize(["สะพานปิดวันจันทร์ ผู้ขับขี่ต้องใช้เรือข้ามฟาก"], "lead", language="th")


def _identify_language() -> None:
    classifier.compute_probabilities(_SENTENCES[0])


def _score_summary() -> None:
    nutgraf.rouge(_SENTENCES[0], _SENTENCES[1:])


def _summarize_articles(*methods: str) -> None:
    """Summarize the sample with each of `methods`: plainly, for a query, as an update and at a larger size."""
    for method in methods:
        nutgraf.summarize(_ROWS, method, 50)
        nutgraf.summarize(_ROWS, method, 50, _QUERY)
        nutgraf.summarize(_ROWS[:1], method, 50, previous=_ROWS[2:])
        nutgraf.summarize(_LARGE_CLUSTER, method)


def _group_articles() -> None:
    nutgraf.group_stories(pd.DataFrame(_ROWS), workers=1)
    feed = Feed(window=7)
    for articles in (_ARTICLES[:2], _ARTICLES[2:]):
        feed.add_articles(articles)


def _build_timeline() -> None:
    nutgraf.timeline(_ROWS, _QUERY)


def _count_statistics() -> None:
    cluster, cluster_ids = pipeline.analyse_cluster(_ARTICLES), [article.doc_id for article in _ARTICLES]
    ngrams.NgramCounts(cluster, cluster_ids).build_count_table()
    boilerplate.find_boilerplate_hashes([boilerplate.extract_sentence_occurrences(cluster, cluster_ids)])


# The workloads of a phase run concurrently. They share few kernels, except those that an earlier phase compiled.
WORKLOAD_PHASES = (
    (_analyse_text, _identify_language, _score_summary, _group_articles, _count_statistics),
    (partial(_summarize_articles, "learned"), partial(_summarize_articles, *reversed(METHODS)), _build_timeline),
)
