"""Per-language rules and language identification."""

from nutgraf.schema.language_codes import normalize_language_code
from nutgraf.text.languages.identification import identify_language
from nutgraf.text.languages.language import Language
from nutgraf.text.languages.registry import load_language

__all__ = ["Language", "identify_language", "load_language", "normalize_language_code"]
