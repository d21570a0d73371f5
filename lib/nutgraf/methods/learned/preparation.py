"""The model-independent analysis of a cluster, shared by training and summarization."""

from typing import NamedTuple

from nutgraf.methods.base import get_candidates
from nutgraf.methods.learned.candidates import CandidateSet, build_candidates
from nutgraf.methods.learned.concept_features import Concepts, extract_concept_features
from nutgraf.methods.learned.sentence_features import SentenceFeatures, compute_sentence_features
from nutgraf.numeric.arrays import BoolArray
from nutgraf.text.cluster import Cluster


class PreparedCluster(NamedTuple):
    """A cluster with its sentence features, its candidates and their concepts."""

    cluster: Cluster
    sentence_features: SentenceFeatures
    candidates: CandidateSet
    concepts: Concepts


def get_body_text_mask(cluster: Cluster, word_budget: int) -> BoolArray:
    """Return a mask, indexed by sentence of `cluster`, of the sentences that contribute to weights.

    Boilerplate is excluded, unless nearly all the text is flagged as such: a candidate for `word_budget` is always
    included.
    """
    is_body_text = ~cluster.boilerplate
    is_body_text[get_candidates(cluster, word_budget)] = True
    return is_body_text


def prepare_cluster(
    cluster: Cluster, word_budget: int, query: str | None, verbatim: bool, readable: bool = False
) -> PreparedCluster:
    """Return the sentence features, candidates and concepts of `cluster` for a summary of `word_budget` words.

    `query` is optional, and `verbatim` and `readable` are as in `build_candidates`. `cluster` must have at least one
    candidate sentence.
    """
    sentence_features = compute_sentence_features(cluster, get_body_text_mask(cluster, word_budget), query)
    candidates = build_candidates(cluster, sentence_features, word_budget, verbatim, readable)
    return PreparedCluster(
        cluster,
        sentence_features,
        candidates,
        extract_concept_features(cluster, sentence_features, candidates, word_budget),
    )
