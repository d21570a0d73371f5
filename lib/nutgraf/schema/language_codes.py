"""ISO 639-1 language codes, and the other spellings of each."""

import re

from nutgraf.errors import InputError

SNOWBALL_ALGORITHMS = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish",
    "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho", "sv": "swedish",
    "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
_ALIASES = {name: code for code, name in SNOWBALL_ALGORITHMS.items()} | {
    "chinese": "zh", "zho": "zh", "chi": "zh", "cn": "zh", "中文": "zh", "eng": "en", "fra": "fr", "fre": "fr",
    "français": "fr", "deu": "de", "ger": "de", "spa": "es", "ita": "it", "por": "pt", "nld": "nl", "rus": "ru",
    "nb": "no", "nn": "no", "iw": "he", "japanese": "ja",
}  # fmt: skip
_CODES_WITHOUT_STEMMER = {
    "af", "bg", "bn", "br", "gl", "gu", "ha", "he", "hr", "ja", "ko", "ku", "la", "lv",
    "mr", "ms", "sk", "sl", "so", "sw", "th", "tl", "uk", "und", "ur", "vi", "yo", "zh",
}  # fmt: skip


def normalize_language_code(name: str) -> str | None:
    """Return the ISO 639-1 code for a `name` such as "fr", "FR", "fr-CA" or "French", or None if it is unknown."""
    base = re.split(r"[-_]", name.strip().lower())[0]
    code = _ALIASES.get(base, base)
    return code if code in SNOWBALL_ALGORITHMS or code in _CODES_WITHOUT_STEMMER else None


def require_language_code(name: str | None) -> str | None:
    """Return the ISO 639-1 code for the setting `name`, or None if it is empty. Raises InputError if it is unknown."""
    code = normalize_language_code(name or "")
    if name and not code:
        raise InputError(f"unknown language {name!r}; give an ISO 639-1 code such as en, fr or zh")
    return code
