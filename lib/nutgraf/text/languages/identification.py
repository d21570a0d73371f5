"""Language identification for a cluster."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from nutgraf.schema.language_codes import normalize_language_code
from nutgraf.schema.records import Article
from nutgraf.text.markup.edits import EditedText
from nutgraf.text.markup.html_syntax import find_tags

_SAMPLED_ARTICLES = 3
_SAMPLED_CHARACTERS = 600
_UNDETERMINED = "und"
_KANA = re.compile("[\u3040-\u30ff]")
# Frequent in English and rare in other languages, unlike "a", "in", "is", "to", "was" or "for".
_ENGLISH_FUNCTION_WORDS = frozenset(
    b"the and that with from this have has been were which their they said would his she who not are its after about "
    b"you it when what there but of".split()
)
_MIN_FUNCTION_WORD_TYPES = 3
# The classifier has no label for Yiddish: its function words, and its spellings that modern Hebrew does not use.
_YIDDISH_FEATURES = re.compile(
    r"\b(?:און|פון|איז|ניט|נישט|דער|דאס)\b|[\u05f0-\u05f2]|\u05e4\u05bf|\u05d0[\u05b7\u05b8]"
)
_CHARACTERS_PER_FEATURE = 60  # the minimum density of English function words or Yiddish features
_MIN_PROBABILITY = 0.5
# Varieties that py3langid distinguishes and that are processed with the rules of another code.
_VARIETIES = {"yue": "zh", "wuu": "zh", "ary": "ar", "arz": "ar", "pcm": "en", "bs": "hr"}


def identify_language(articles: Sequence[Article]) -> str:
    """Return the language code that `articles` declare most often or, if none does, the code detected in a sample.

    Undetermined text is "en" in Latin script and "und" otherwise.
    """
    declared_codes = [
        code for article in articles if article.language and (code := normalize_language_code(article.language))
    ]
    if declared_codes:
        return Counter(declared_codes).most_common(1)[0][0]
    sampled_articles = articles[:: max(1, -(-len(articles) // _SAMPLED_ARTICLES))]
    sample = " ".join(
        _extract_middle(_remove_tags(article.text), _SAMPLED_CHARACTERS // len(sampled_articles))
        for article in sampled_articles
    )
    data = sample.encode(errors="replace")
    is_latin = len(data) <= 1.3 * len(sample)
    if is_latin and _has_english_function_words(data):
        return "en"
    from nutgraf.text.languages import classifier  # imports numba, and `search` does without it

    codes, label_indices = _index_labels()
    probabilities = np.bincount(label_indices, classifier.compute_probabilities(sample))
    best_index = probabilities.argmax()
    is_confident = probabilities[best_index] >= _MIN_PROBABILITY
    code = codes[best_index] if is_confident else _UNDETERMINED
    # English is the default for Latin text that is too short to classify.
    if (is_latin and not is_confident) or (code == _UNDETERMINED and sample.isascii()):
        return "en"
    if code in ("he", _UNDETERMINED) and len(_YIDDISH_FEATURES.findall(sample)) * _CHARACTERS_PER_FEATURE >= len(
        sample
    ):
        return "yi"
    return "zh" if code == "ja" and not _KANA.search(sample) else code


def _has_english_function_words(data: bytes) -> bool:
    """Return whether the UTF-8 `data` has enough English function words to skip the classifier."""
    matches = list(filter(_ENGLISH_FUNCTION_WORDS.__contains__, data.split()))
    return len(set(matches)) >= _MIN_FUNCTION_WORD_TYPES and len(matches) * _CHARACTERS_PER_FEATURE >= len(data)


@cache
def _index_labels() -> tuple[list[str], np.ndarray]:
    """Return the distinct language codes, and for each label of the classifier the index of its code."""
    from nutgraf.text.languages import classifier

    label_codes = [
        normalize_language_code(_VARIETIES.get(label, label)) or _UNDETERMINED for label in classifier.get_labels()
    ]
    codes, indices = np.unique(label_codes, return_inverse=True)
    return codes.tolist(), indices


def _remove_tags(text: str) -> str:
    """Return `text` without HTML, whose tags and attributes would read as English."""
    return EditedText(text, find_tags(text)).text if "<" in text else text


def _extract_middle(text: str, character_count: int) -> str:
    """Return the central `character_count` characters of `text`; boilerplate at its ends may be in another language."""
    start = max(0, (len(text) - character_count) // 2)
    return text[start : start + character_count]
