"""The sentences that a composed summary may use."""

import numpy as np

from nutgraf.methods.base import apply_soft_filters, get_candidates, select_top_k
from nutgraf.methods.learned.candidates import CandidateSet, extract_candidate_terms
from nutgraf.methods.learned.concept_features import extract_concept_features
from nutgraf.methods.learned.preparation import PreparedCluster, get_body_text_mask
from nutgraf.methods.learned.sentence_features import SentenceFeatures, compute_sentence_features
from nutgraf.numeric.arrays import FloatArray, IntArray, divide_by_maximum
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster
from nutgraf.text.tags import WEEKDAY
from nutgraf.text.trimming import TokenSpan, Trimmer

_MAX_CANDIDATES = 600
_MAX_TRIMMED_WORDS = 5  # a sentence this many words over the budget may still fit once trimmed


def prepare_cluster(cluster: Cluster, word_budget: int, query: str | None, verbatim: bool) -> PreparedCluster:
    """Return the features, candidates and concepts of `cluster`, which has a sentence within `word_budget` words.

    The candidates are the sentences that are central, relevant to the optional `query`, or near the top of a central
    article. Unlike those of `learned-coverage`, they may depend on their context. `verbatim` disables trimming.
    """
    features = compute_sentence_features(cluster, get_body_text_mask(cluster, word_budget), query)
    for max_length in (word_budget + _MAX_TRIMMED_WORDS, word_budget):
        pool = apply_soft_filters(get_candidates(cluster, max_length), features.is_body_text)
        sentence_indices = _rank_pool(cluster, features, pool, word_budget)
        if candidates := build_candidates(cluster, sentence_indices, word_budget, verbatim):
            break
    assert candidates
    concepts = extract_concept_features(cluster, features, candidates, word_budget)
    return PreparedCluster(cluster, features, candidates, concepts)


def _rank_pool(cluster: Cluster, features: SentenceFeatures, pool: IntArray, word_budget: int) -> IntArray:
    """Return, ascending, the sentences of `pool` with the highest prior scores; more for a larger `word_budget`."""
    limit = min(max(min(14 + 3 * len(cluster.articles), 44), word_budget // 5), _MAX_CANDIDATES)
    return pool if len(pool) <= limit else select_top_k(pool, _compute_priors(features, cluster.article, pool), limit)


@kernel
def _compute_priors(features: SentenceFeatures, articles: IntArray, pool: IntArray) -> FloatArray:
    """Return the prior score of each sentence of `pool`. `articles` has each sentence's article."""
    article_scores, priors = np.zeros(len(features.days)), np.empty(len(pool))
    for sentence, article in enumerate(articles):
        if features.position[sentence] < 4:
            article_scores[article] += (features.centrality[sentence] + features.bigram_centrality[sentence]) / 2
    divide_by_maximum(article_scores)
    for i, sentence in enumerate(pool):
        centrality = (features.centrality[sentence] + features.bigram_centrality[sentence]) / 2
        prominence = (0.2 + 0.45 * article_scores[articles[sentence]] ** 2) / (1 + features.position[sentence] / 3)
        priors[i] = centrality + prominence + 2 * features.relevance[sentence]
    return priors


def build_candidates(
    cluster: Cluster, sentence_indices: IntArray, word_budget: int, verbatim: bool
) -> CandidateSet | None:
    """Return one candidate for each of the ascending `sentence_indices` that fits `word_budget`, or None if none does.

    Only a sentence over the budget, or with a weekday from before the last day, is trimmed here, and none if
    `verbatim`: other cuts hardly affect the selection, so they are left to the few selected sentences.
    """
    rows: list[tuple[int, tuple[TokenSpan, ...], int]] = []
    last_date = cluster.articles[-1].date
    earlier_end = cluster.article_offsets.item([article.date for article in cluster.articles].index(last_date))
    for sentence, length in zip(sentence_indices.tolist(), cluster.lengths[sentence_indices].tolist(), strict=True):
        cuts: tuple[TokenSpan, ...] = ()
        if not verbatim and (
            length > word_budget or (sentence < earlier_end and WEEKDAY in cluster.get_tags(sentence))
        ):
            trimmer = Trimmer(cluster, sentence)
            length = trimmer.count_words(cuts := find_cuts(trimmer, keeps_connective=True, keeps_weekday=False))
        if 0 < length <= word_budget:
            rows.append((sentence, cuts, length))
    if not rows:
        return None
    indices, all_cuts, lengths = zip(*rows, strict=True)
    sentences, no_flags = np.array(indices), np.zeros(len(rows), np.bool_)
    terms = extract_candidate_terms(cluster, sentences, all_cuts)
    return CandidateSet(sentences, list(all_cuts), np.array(lengths), terms, no_flags, no_flags, no_flags)


def find_cuts(trimmer: Trimmer, keeps_connective: bool, keeps_weekday: bool) -> tuple[TokenSpan, ...]:
    """Return the mandatory cuts of the sentence of `trimmer`, less those that the other two arguments keep."""
    cuts = trimmer.get_mandatory_cuts(keeps_weekday)
    return cuts[1:] if keeps_connective and cuts[:1] == ((0, trimmer.connective_token_count),) else cuts
