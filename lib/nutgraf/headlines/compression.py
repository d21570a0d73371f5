"""Compression of an English sentence into a headline, by deletion only."""

import re
from bisect import bisect
from itertools import accumulate
from math import exp, inf
from typing import NamedTuple

import numpy as np

from nutgraf.headlines.attributions import split_attribution
from nutgraf.headlines.completeness import find_defect, is_faithful
from nutgraf.headlines.deletions import drop_articles, drop_asides
from nutgraf.headlines.endings import compute_ending_features
from nutgraf.headlines.model import load_model
from nutgraf.headlines.tokens import VERB, Tokens, get_trimmed_tokens
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.text.cluster import Cluster
from nutgraf.text.tags import parse_word_set

MAX_HEADLINE_WORDS = 18

_MIN_WORDS = 5
_MAX_TOKENS = 40  # of a headline
_MAX_RESTORED_WORDS = 16  # an optional span is restored if the headline stays within this length
_BOUNDARY = re.compile(
    r"""(?<=[wN9DmPM.")V])(?:
      [_;,(b] | [opAuR!](?!-) | e?D(?!['k]) | l[PD]
    | [k&](?=[^,]{0,3}[XFVSg!]|w[sta]) | (?<=[wN])(?:g(?=[atN9pwH])|V(?=[po]))  # before a clause
    )""",
    re.VERBOSE,
)
_DEFECT_FACTOR = 0.3
# A fused dateline or heading, an unexplained subject, or a quotation.
_DEFECTIVE_START = re.compile(
    r"[A-Z]{4,}/|[A-Z]{5,},|[A-Z]{5,} [A-Z]|(?:[A-Z]{2,} ){3}"
    r"|(?:He|She|They|It|Th[ie]se?|That|There|His|Her|Their|But|And)\b"
    r"|\W|[^:]{,20}:|[A-Z][a-z]+, [A-Z]|[^,]{,20}, (?:he|she|they|it) "
)
_DEFECTIVE_WORDS = parse_word_set("here there today yesterday tomorrow also we our you your i dlrs ; ( / -- —")


class Draft(NamedTuple):
    """A sentence after the deletions inside it. A headline is a prefix of it, followed by `attribution`."""

    tokens: Tokens
    texts: list[str]  # by token; empty for an omitted article
    attribution: str
    word_counts: dict[int, int]  # by the token count of each prefix that has a verb and ends a phrase


def compress_sentence(cluster: Cluster, sentence: int, term_weights: FloatArray) -> tuple[float, str] | None:
    """Return (probability of being complete, text) for the best headline in `sentence`, or None if none is safe.

    `sentence` is an index into `cluster`, and `term_weights` holds each term's importance by term id.
    """
    draft, model = build_draft(cluster, sentence), load_model()
    if not draft.word_counts:
        return None
    feature_ids, values = extract_ending_features(cluster, draft, term_weights)
    logits = np.vecdot(model.ending_weights.take(feature_ids), values).tolist()
    tokens, best = draft.tokens, (-inf, 0)
    for logit, end in sorted(zip(logits, draft.word_counts, strict=True), reverse=True):
        if logit > best[0] and (end == len(tokens.tags) - 1 or is_faithful(tokens, end)):
            best = max(best, (logit + model.defect_weights.get(find_defect(tokens, end), 0.0), end))
    logit, end = best
    if not end:
        return None
    text = _join_prefix(draft, end)
    has_defect = _DEFECTIVE_START.match(text) or not _DEFECTIVE_WORDS.isdisjoint(tokens.words[:end])
    return (_DEFECT_FACTOR if has_defect or not VERB.search(tokens.tags) else 1) / (1 + exp(-logit)), text


def build_draft(cluster: Cluster, sentence: int) -> Draft:
    """Return the draft of the sentence of `cluster` at index `sentence`. That of a question has no endings."""
    tokens, attribution = split_attribution(drop_asides(get_trimmed_tokens(cluster, sentence)))
    texts, tags = drop_articles(tokens), tokens.tags
    counts = list(accumulate([text[:1] == " " for text in texts[:_MAX_TOKENS]], initial=0))
    limit, verb = bisect(counts, MAX_HEADLINE_WORDS - attribution.count(" ")) - 1, VERB.search(tags)
    ends = map(re.Match.start, _BOUNDARY.finditer(tags, verb.end(), limit + 6)) if verb and tags[-1] != "?" else ()
    word_counts = {end: counts[end] for end in ends if end <= limit and counts[end] >= _MIN_WORDS}
    if 2 < len(tags) <= limit + 1 and tags[-1] != "?":
        word_counts[len(tags) - 1] = counts[len(tags) - 1]
    return Draft(tokens, texts, attribution, word_counts)


def extract_ending_features(cluster: Cluster, draft: Draft, term_weights: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return feature ids and values by (ending of `draft`, feature). `term_weights` is by term id of `cluster`."""
    endings, tags = np.array(list(draft.word_counts.items())), np.frombuffer(draft.tokens.tags.encode(), np.uint8)
    terms = cluster.type_terms.take(cluster.tokens.type_ids.take(draft.tokens.indices))
    return compute_ending_features(endings, tags, terms, cluster.term_keys, term_weights)


def _join_prefix(draft: Draft, end: int) -> str:
    """Return the headline made of the first `end` tokens of `draft`, with the optional spans that fit."""
    tokens, word_count = draft.tokens, draft.word_counts[end] + draft.attribution.count(" ")
    has_abbreviation = tokens.tags[end - 2 : end + 1] == ".N." and len(tokens.words[end - 1]) == 1  # "U.S."
    texts = draft.texts[: end + has_abbreviation]
    for index, text in tokens.optional_texts:
        if index in tokens.indices[:end] and word_count + text.count(" ") <= _MAX_RESTORED_WORDS:
            position = tokens.indices.index(index)
            texts[position], word_count = text + texts[position], word_count + text.count(" ")
    text = "".join(texts).strip()
    return (text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text) + draft.attribution
