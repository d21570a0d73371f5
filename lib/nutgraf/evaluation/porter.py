"""The stemmer of ROUGE-1.5.5: WordNet's irregular forms, then Porter's "An algorithm for suffix stripping".

No library's Porter stemmer matches it: the Perl script has Porter's later rules (-bli, -logi), and its step 4 can strip
up to three suffixes where Porter's strips one.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

_MIN_STEMMED_LENGTH = 4
_STEP_2 = {
    "ational": "ate", "ization": "ize", "iveness": "ive", "fulness": "ful", "ousness": "ous", "tional": "tion",
    "biliti": "ble", "entli": "ent", "ousli": "ous", "ation": "ate", "alism": "al", "aliti": "al", "iviti": "ive",
    "enci": "ence", "anci": "ance", "izer": "ize", "alli": "al", "ator": "ate", "logi": "log", "bli": "ble", "eli": "e",
}  # fmt: skip
_STEP_3 = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ness": "", "ful": ""}
_STEP_4 = dict.fromkeys(
    ("ement", "ance", "ence", "able", "ible", "ant", "ism", "ate", "iti", "ous", "ive", "ize", "al", "er", "ic", "ou"),
    "",
)


@lru_cache(maxsize=1 << 17)
def stem_word(word: str) -> str:
    """Return the stem of `word`, which consists of lower-case ASCII letters and digits.

    A word of under _MIN_STEMMED_LENGTH characters is unchanged, and an irregular inflection gives its WordNet lemma.
    """
    if len(word) < _MIN_STEMMED_LENGTH:
        return word
    if word in _load_irregular_stems():
        return _load_irregular_stems()[word]
    word = _strip_verb_suffix(_strip_plural_suffix(word))
    if word.endswith("y") and "v" in _get_consonant_vowel_pattern(word[:-1]):
        word = word[:-1] + "i"
    for rules, min_measure in ((_STEP_2, 1), (_STEP_3, 1), (_STEP_4, 2), ({"ment": ""}, 2)):
        word = _replace_suffix(word, rules, min_measure)
    word = _replace_suffix(word, {"ion" if word.endswith(("sion", "tion")) else "ent": ""}, 2)
    return _strip_final_letter(word)


@cache
def _load_irregular_stems() -> dict[str, str]:
    """Return WordNet's exception list, which maps each irregular inflection to its lemma."""
    lines = files(__package__).joinpath("wordnet-exceptions.txt").read_text(encoding="ascii").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


def _get_consonant_vowel_pattern(word: str) -> str:
    """Return `word` with "v" for each vowel and "c" for each consonant; y is a vowel after a consonant."""
    pattern = ""
    for letter in word:
        pattern += "v" if letter in "aeiou" or (letter == "y" and pattern.endswith("c")) else "c"
    return pattern


def _compute_measure(word: str) -> int:
    """Return Porter's measure m of `word`: its number of vowel-consonant transitions."""
    return _get_consonant_vowel_pattern(word).count("vc")


def _is_short_syllable(word: str) -> bool:
    """Return whether `word` has measure 1 and ends in consonant, vowel, consonant other than w, x or y."""
    return _compute_measure(word) == 1 and _get_consonant_vowel_pattern(word).endswith("cvc") and word[-1] not in "wxy"


def _replace_suffix(word: str, rules: Mapping[str, str], min_measure: int) -> str:
    """Return `word` with its first matching suffix replaced, if the stem's measure is at least `min_measure`.

    `rules` maps each suffix to its replacement, longest suffix first.
    """
    for suffix, replacement in rules.items():
        if word.endswith(suffix):
            stem = word.removesuffix(suffix)
            return stem + replacement if _compute_measure(stem) >= min_measure else word
    return word


def _strip_plural_suffix(word: str) -> str:
    """Return `word` without its plural suffix (Porter's step 1a)."""
    return _replace_suffix(word, {"sses": "ss", "ies": "i", "ss": "ss", "s": ""}, 0)


def _strip_verb_suffix(word: str) -> str:
    """Return `word` without -ed or -ing, with the ending of its stem repaired (Porter's step 1b).

    `word` is unchanged if no vowel precedes the suffix. A final -eed becomes -ee if the stem's measure is at least 1.
    """
    if word.endswith("eed"):
        return _replace_suffix(word, {"eed": "ee"}, 1)
    stem = _replace_suffix(word, {"ing": "", "ed": ""}, 0)
    if stem == word or "v" not in _get_consonant_vowel_pattern(stem):
        return word
    if stem.endswith(("at", "bl", "iz")) or _is_short_syllable(stem):
        return stem + "e"
    return stem[:-1] if stem.endswith(stem[-1] * 2) and stem[-1] not in "aeiouylsz" else stem


def _strip_final_letter(word: str) -> str:
    """Return `word` without a final -e, and with -ll reduced to -l, where its measure allows (Porter's step 5)."""
    if word.endswith("e") and _compute_measure(word[:-1]) > 0 and not _is_short_syllable(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _compute_measure(word) > 1 else word
