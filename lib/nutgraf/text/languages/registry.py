"""Languages by code: English, French and Chinese in full, any other from its Snowball stemmer and stop list."""

from dataclasses import replace
from functools import cache
from string import ascii_uppercase

from nutgraf.schema.language_codes import SNOWBALL_ALGORITHMS
from nutgraf.text.languages.chinese import CHINESE
from nutgraf.text.languages.english import ENGLISH
from nutgraf.text.languages.french import FRENCH
from nutgraf.text.languages.language import Language, parse_word_set

_ORDINAL_DOTS = parse_word_set("cs da de et fi hr hu lv no pl sk sl sr tr")
_TITLES = parse_word_set(
    "Dr Dra Prof Mr Mrs Ms Sr Sra Srta Dña Sig Dott Hr Fr St Sta Mag Ing dr prof mr dhr mevr sig dott проф"
)
_ABBREVIATIONS = parse_word_set(
    "Nr Nº No Mio Mrd Inc Ltd Co Av Art Abs Jr Str bzw ca vgl etc usw ggf inkl sog ecc núm pág art blz bijv kl "
    "nr mln mld tys proc ul np tzw ex al млн млрд тыс руб ул им др гг Avda Dpto"
)


@cache
def load_language(code: str) -> Language:
    """Return the cached `Language` for the normalized `code`; an unknown code has no stemmer or stop words."""
    for language in (ENGLISH, FRENCH, CHINESE):
        if language.code == code:
            return language
    import Stemmer
    import stopwordsiso

    stop_words = frozenset(stopwordsiso.stopwords(code))
    language = Language(
        code,
        stemmer=SNOWBALL_ALGORITHMS[code] if SNOWBALL_ALGORITHMS.get(code) in Stemmer.algorithms() else None,
        stop_words=stop_words,
        titles=_TITLES,
        abbreviations=_ABBREVIATIONS | _load_abbreviations(code, stop_words),
        ordinal_dots=code in _ORDINAL_DOTS,
        needs_segmentation=code in ("ja", "th"),
        space_ends_sentence=code == "th",
        capitalises_nouns=code == "de",
    )
    # „German“, »Danish« and ”Swedish” quotes reverse the marks, so only adjacent whitespace determines their role.
    ambiguous_quotes = parse_word_set("“ ” « »")
    if language.needs_segmentation:
        return language
    return replace(
        language,
        opening_quotes=language.opening_quotes | ambiguous_quotes,
        closing_quotes=language.closing_quotes | ambiguous_quotes,
    )


def _load_abbreviations(code: str, stop_words: frozenset[str]) -> frozenset[str]:
    """Return the Moses tokenizer's abbreviations for the language `code`, except those that are also `stop_words`.

    A word in capitals is capitalised, which is the form that the lexicon looks up. Spanish also gets doubled initials,
    such as "Ee".
    """
    from sacremoses.corpus import NonbreakingPrefixes

    prefixes = NonbreakingPrefixes()
    entries = prefixes.words(code) if code in prefixes.available_langs else ()
    words = {entry.capitalize() if entry.isupper() else entry for entry in entries if entry.isalpha()}
    # Spanish doubles an initial for the plural: EE. UU., FF. AA.
    plurals = {letter + letter.lower() for letter in ascii_uppercase if code == "es"}
    return frozenset(word for word in words if word.lower() not in stop_words) | plurals
