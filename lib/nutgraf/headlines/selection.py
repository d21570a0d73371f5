"""The headline of a summary: the title or compressed sentence that is likeliest to state its main event."""

import re
from collections.abc import Sequence
from math import tanh

from nutgraf.headlines.candidates import FIRST_LINE, SUMMARY_OVERLAP, TITLE, build_candidates
from nutgraf.headlines.compression import MAX_HEADLINE_WORDS, compress_sentence
from nutgraf.headlines.model import load_model
from nutgraf.headlines.titles import clean_title
from nutgraf.text.boilerplate import has_boilerplate_pattern
from nutgraf.text.cluster import Cluster
from nutgraf.text.typography import normalize_spacing

_MAX_HEADLINE_CHARACTERS = 200
_MIN_TITLE_WORDS = 4
_FULL_OVERLAP = 0.25  # a candidate that shares less with the summary is penalised
_TITLE_QUALITY = 2.0  # on the scale of a compression's probability of being complete
_EXPECTED_QUALITY = 0.65  # of a compression that has not been tried
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DIGITS_BY_WORD = {word: str(value) for value, word in enumerate(_NUMBER_WORDS, 2)}
_FIGURE = re.compile(
    r"\d(?<![\w-]\d)(?!(?:(?<=1)9|(?<=2)0)\d\d\b)\d*(?:[.,]\d+)*"
)  # not a year, nor a name such as "G20"


def select_headline(cluster: Cluster, sentence_indices: Sequence[int] = ()) -> str | None:
    """Return a headline of at most 18 words for the summary made of `sentence_indices` of `cluster`, opener first.

    Without `sentence_indices`, the first body sentence stands for the summary. Return None if there is no text.
    """
    if not len(cluster):
        titles = (clean_title(" ".join((article.title or "").split()), article) for article in cluster.articles)
        return next((_format_headline(cluster, title) for title in titles if title), None)
    indices = list(sentence_indices) or [int(cluster.boilerplate.argmin())]
    rows, features, term_weights = build_candidates(cluster, indices)
    logits = load_model().candidate_network.predict_logits(features)[:, 0].tolist()
    overlaps = features[:, SUMMARY_OVERLAP].tolist()
    ranking = sorted(map(_score_candidate, rows.tolist(), logits, overlaps, strict=True), reverse=True)
    best_score, best_text = 0.0, ""
    for score, article, sentence, position in ranking:
        if score <= best_score:
            break
        if position < 0:
            text = _get_title(cluster, article, sentence, position)
        elif cluster.language.code == "en":
            quality, text = compress_sentence(cluster, sentence, term_weights) or (0, "")
            score *= quality / _EXPECTED_QUALITY
        else:
            continue
        is_opener = sentence == indices[0] and position != TITLE
        if text and score > best_score and (is_opener or _has_summary_figures(cluster, indices, text)):
            best_score, best_text = score, text
    return _format_headline(cluster, best_text or cluster.get_text(indices[0]).rstrip(".。"))


def _score_candidate(row: list[int], logit: float, overlap: float) -> tuple[float, int, int, int]:
    """Return (expected score, article, sentence, position) for the candidate `row` with its `logit` and `overlap`."""
    article, sentence, position, _, _ = row
    quality = _TITLE_QUALITY if position < 0 else _EXPECTED_QUALITY
    return quality * min(overlap / _FULL_OVERLAP, 1) ** 2 * (0.5 + tanh(logit / 2) / 2), article, sentence, position


def _get_title(cluster: Cluster, article: int, sentence: int, position: int) -> str | None:
    """Return the cleaned title of `article`, or None if it is not usable as a headline.

    If `position` is FIRST_LINE, the sentence of `cluster` at index `sentence` stands for the title.
    """
    language, text = cluster.language, cluster.articles[article].title
    if position == FIRST_LINE:
        text = cluster.get_text(sentence)
        if text[-1] == ")" or has_boilerplate_pattern(text, language):  # a caption ends in its credit
            return None
    text = clean_title(language.collapse_whitespace(text or ""), cluster.articles[article])
    if not text or len(text) > _MAX_HEADLINE_CHARACTERS:
        return None
    return text if _MIN_TITLE_WORDS <= len(language.split_words(text)) <= MAX_HEADLINE_WORDS else None


def _has_summary_figures(cluster: Cluster, indices: list[int], headline: str) -> bool:
    """Return whether each figure of `headline` is in one of the sentences of `cluster` at `indices`."""
    missing_figures = _extract_figures(headline)
    for sentence in indices:
        if missing_figures:
            missing_figures -= _extract_figures(cluster.get_text(sentence))
    return not missing_figures


def _extract_figures(text: str) -> set[str]:
    """Return the numbers in `text` as digits without separators, including the spelled-out ones up to twelve."""
    spelled = {
        _DIGITS_BY_WORD[word]
        for word in _DIGITS_BY_WORD.keys() & text.lower().replace(",", " ").replace(".", " ").split()
    }
    return spelled | {figure.replace(",", "") for figure in _FIGURE.findall(text)}


def _format_headline(cluster: Cluster, text: str) -> str:
    """Return `text` with plain spacing and quotes, cut with an ellipsis if it exceeds the word or character limit."""
    text = normalize_spacing(text).replace("``", '"').replace("''", '"').replace("`", "'")
    words = cluster.language.split_words(text)
    if len(words) <= MAX_HEADLINE_WORDS and len(text) <= _MAX_HEADLINE_CHARACTERS:
        return text
    end = 0
    for word in words[:MAX_HEADLINE_WORDS]:
        end = text.index(word, end) + len(word)
    return text[: min(end, _MAX_HEADLINE_CHARACTERS - 1)].rstrip(",;: ") + "…"
