"""A cluster's keywords: the terms that are frequent near the top of its articles and rare in general."""

import numpy as np

from nutgraf.numeric.arrays import BoolArray, FloatArray, HashArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text import corpus_statistics
from nutgraf.text.cluster import Cluster
from nutgraf.text.lexicon import CALENDAR, STOP, UPPER, FlagArray

MAX_KEYWORDS = 300
MAX_IDF = 6.0  # of a term in at most 1 of 400 articles; any rarer term, such as a name, is equally distinctive
_DEFAULT_IDF = 3.5
_MIN_IDF = 0.2
_HALF_WEIGHT_POSITION = 3  # sentences into an article
_BOILERPLATE_WEIGHT = 0.05
_CALENDAR_WEIGHT = 0.25  # most first sentences name a weekday or a month
_MAX_KEYWORD_CHARACTERS = 40


def extract_keywords(cluster: Cluster) -> tuple[str, ...]:
    """Return at most MAX_KEYWORDS words of `cluster`, the most distinctive first, each in its most frequent form."""
    tokens, min_length = cluster.tokens, 1 if cluster.language.needs_segmentation else 2
    arrays = tokens.type_ids, tokens.type_first_tokens, tokens.starts, tokens.ends, cluster.type_terms
    starts, ends = _find_keyword_spans(rank_terms(cluster)[:MAX_KEYWORDS], *arrays, min_length)
    text = tokens.text
    return tuple([text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])


def rank_terms(cluster: Cluster) -> IntArray:
    """Return the ids of the terms of `cluster` that are not stop words, the most distinctive first."""
    frequencies, idf = cluster.get_cached(compute_term_frequencies), estimate_idf(cluster, cluster.term_keys)
    keys = _build_sort_keys(frequencies, idf, cluster.is_stop_term, cluster.term_types, cluster.lexicon_entries.flags)
    keys.sort()
    return keys & 0xFFFFFFFF


def compute_term_frequencies(cluster: Cluster) -> FloatArray:
    """Return, indexed by term, its mean weighted count in an article of `cluster`.

    An occurrence in a title or a first sentence counts 1, and a later one less. A stop word counts only in capitals,
    where it may be an acronym. An occurrence in boilerplate is also multiplied by _BOILERPLATE_WEIGHT.
    """
    words = cluster.titles.values, cluster.terms.offsets, cluster.word_tokens, cluster.flags
    sums = _sum_occurrences(*words, cluster.boilerplate, cluster.body_position, len(cluster.term_keys))
    return sums / max(len(cluster.articles), 1)


def estimate_idf(cluster: Cluster, stem_keys: HashArray) -> FloatArray:
    """Return the IDF, at most MAX_IDF, of each hash in `stem_keys`. It does not depend on the text of `cluster`.

    The source is the cluster's corpus statistics, or else the packaged ones for its language, or else a constant.
    """
    statistics = cluster.statistics or (
        corpus_statistics.load_common_words() if cluster.language.code == "en" else None
    )
    if statistics is None:
        return np.full(len(stem_keys), _DEFAULT_IDF)
    return statistics.compute_idf(stem_keys).clip(_MIN_IDF, MAX_IDF)


@kernel
def _sum_occurrences(
    terms: IntArray,
    offsets: IntArray,
    word_tokens: IntArray,
    flags: FlagArray,
    is_boilerplate: BoolArray,
    positions: IntArray,
    term_count: int,
) -> FloatArray:
    """Return `term_count` weighted counts of `terms`: the words of the sentences at `offsets`, then of the titles."""
    sums = np.zeros(term_count)
    for row in range(len(offsets)):
        weight, end = 1.0, offsets[row + 1] if row < len(positions) else len(terms)
        if row < len(positions):
            weight = (_BOILERPLATE_WEIGHT if is_boilerplate[row] else 1) / (1 + positions[row] / _HALF_WEIGHT_POSITION)
        for word in range(offsets[row], end):
            sums[terms[word]] += weight * (flags[word_tokens[word]] & (STOP | UPPER) != STOP)
    return sums


@kernel
def _build_sort_keys(
    frequencies: FloatArray, idf: FloatArray, is_stop_term: BoolArray, term_types: IntArray, type_flags: FlagArray
) -> IntArray:
    """Return a key for each content term: the negated bits of its float32 score, and below them its id."""
    scores, keys, count = np.empty(len(idf), np.float32), np.empty(len(idf) + 1, np.int64), 0
    for term in range(len(idf)):
        calendar_weight = _CALENDAR_WEIGHT if type_flags[term_types[term]] & CALENDAR else 1
        scores[term] = frequencies[term] * np.sqrt(idf[term]) * calendar_weight
    for term, bits in enumerate(scores.view(np.int32)):
        keys[count] = -np.int64(bits) << 32 | term
        count += 1 if bits > 0 and not is_stop_term[term] else 0
    return keys[:count]


@kernel
def _find_keyword_spans(
    terms: IntArray,
    type_ids: IntArray,
    type_first_tokens: IntArray,
    token_starts: IntArray,
    token_ends: IntArray,
    type_terms: IntArray,
    min_length: int,
) -> tuple[IntArray, IntArray]:
    """Return the character span of the most frequent form of each of `terms`, if that has an acceptable length."""
    type_counts, best_types = np.zeros(len(type_terms), np.int32), np.full(len(type_terms), -1, np.int32)
    for type_id in type_ids:
        type_counts[type_id] += 1
    for type_id, term in enumerate(type_terms):
        if best_types[term] < 0 or type_counts[type_id] >= type_counts[best_types[term]]:
            best_types[term] = type_id
    starts, ends, count = np.empty(len(terms), np.int32), np.empty(len(terms), np.int32), 0
    for term in terms:
        token = type_first_tokens[best_types[term]]
        starts[count], ends[count] = token_starts[token], token_ends[token]
        count += min_length <= ends[count] - starts[count] <= _MAX_KEYWORD_CHARACTERS
    return starts[:count], ends[:count]
