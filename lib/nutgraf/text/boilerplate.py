"""Rule-based detection of boilerplate: captions, credits, bylines, headlines and calls to action."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from nutgraf.numeric.arrays import BoolArray
from nutgraf.text.languages import Language
from nutgraf.text.lexicon import CALENDAR, FIRST_CUE, NOT_PROSE, RUN_TOGETHER
from nutgraf.text.surface_features import SurfaceFeatures

_MAX_CAPTION_SENTENCES = 3  # a credit also marks the paragraph that it ends, up to this length
_MAX_CREDIT_WORDS = 15
_CREDIT = re.compile(r"^[^/]*/.*[^.:\"”…]$|^\(.*/.*\)\W*$|©|(?i:\b(?:photo|images|caption)\b)")
# An embedded post has no quotation marks, so its text would be attributed to the article.
_EMBEDDED_POST = re.compile(r"\(@\w+\)[\w ,.]{0,25}$")
# A link preview spliced into the text: "Ana Reis Ana Maria ReisMayor quits MORE".
_LINK_PREVIEW = re.compile(r"[a-z’'] MORE\b|\b([A-Z][a-z]{2,20}) (?:\S{1,20} ){1,4}\1[A-Z]")


def find_boilerplate(
    surface: SurfaceFeatures, language: Language, get_text: Callable[[int], str], get_tags: Callable[[int], str]
) -> BoolArray:
    """Return a mask, indexed by sentence, of the sentences that are not body text under the rules of `language`.

    `get_text` and `get_tags` map a sentence index to its source text and its tag string.
    """
    is_boilerplate = ~surface.has_terminal_punctuation | surface.is_title_case | (surface.flag_union & NOT_PROSE != 0)
    body_flags = surface.flag_union * ~is_boilerplate
    (cued_indices,) = (body_flags & ~np.uint32(FIRST_CUE - 1 - RUN_TOGETHER)).nonzero()
    for sentence, flags in zip(cued_indices.tolist(), body_flags[cued_indices].tolist(), strict=True):
        text = get_text(sentence)
        lowercase_text = " ".join(text.lower().split()) if "\n" in text else text.lower()
        has_link_preview = flags & RUN_TOGETHER and _LINK_PREVIEW.search(text)
        is_boilerplate[sentence] = bool(
            has_link_preview
            or any(pattern.search(lowercase_text) for pattern in _compile_cued_patterns(language, flags // FIRST_CUE))
        )
    if language.caption_tags:
        for sentence in (body_flags & CALENDAR).nonzero()[0].tolist():
            tags = get_tags(sentence)
            if (",9" in tags or "D," in tags) and language.caption_tags.match(tags):
                is_boilerplate[sentence] = True
    paragraphs = surface.paragraphs
    may_be_credit = is_boilerplate & ((surface.lengths <= _MAX_CREDIT_WORDS) | (surface.flag_union & NOT_PROSE != 0))
    for sentence in may_be_credit.nonzero()[0].tolist():
        first, end = paragraphs.searchsorted((paragraphs[sentence], paragraphs[sentence] + 1)).tolist()
        if end == sentence + 1 and first < sentence:
            text = get_text(sentence)
            is_caption_sized = sentence - first <= _MAX_CAPTION_SENTENCES and len(text.split()) <= _MAX_CREDIT_WORDS
            if (is_caption_sized and _CREDIT.search(text)) or _EMBEDDED_POST.search(text):
                is_boilerplate[first:sentence] = True
    return is_boilerplate


def has_boilerplate_pattern(text: str, language: Language) -> bool:
    """Return whether the sentence `text` matches any boilerplate pattern of `language`, without the cue prefilter."""
    return any(pattern.search(text.lower()) for pattern in _compile_cued_patterns(language, -1))


@cache
def _compile_cued_patterns(language: Language, cue_bits: int) -> list[re.Pattern[str]]:
    """Return the compiled patterns of `language.boilerplate` whose index is a set bit of `cue_bits`."""
    return [re.compile(pattern) for index, pattern in enumerate(language.boilerplate.values()) if cue_bits >> index & 1]
