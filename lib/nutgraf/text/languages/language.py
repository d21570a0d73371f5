"""The `Language` type: the word lists and rules of one language."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from nutgraf.text.cleaning import BLANKS, collapse_whitespace
from nutgraf.text.tags import parse_word_set

_NEVER_MATCHES = re.compile("(?!)")
_WRAP_BETWEEN_CHARACTERS = re.compile(r"(?<=[^\x00-\u2000])\s*[\r\n]\s*(?=[^\x00-\u2000])")


@dataclass(frozen=True, eq=False)
class Language:
    """The word lists and rules of one language. A rule that keeps its default is disabled."""

    code: str
    stemmer: str | None = None  # a Snowball algorithm
    stop_words: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()  # abbreviations that never end a sentence, as written
    abbreviations: frozenset[str] = frozenset()  # abbreviations that may end a sentence
    ordinal_dots: bool = False  # "3. Oktober"
    opening_quotes: frozenset[str] = parse_word_set("\" “ „ « `` '' 「 『")
    closing_quotes: frozenset[str] = parse_word_set("\" ” » '' 」 』")
    needs_segmentation: bool = False  # written without spaces
    space_ends_sentence: bool = False  # written without full stops
    capitalises_nouns: bool = False
    word_classes: Mapping[str, str] = field(default_factory=dict)  # lower-case word -> its letter in `tags`
    suffix_tags: tuple[tuple[str, str], ...] = ()  # (suffix, tag) for words that are not in `word_classes`
    number_words: str = ""  # space-separated, like `negation_words`: a change in one alone is a new fact
    negation_words: str = ""
    death_words: str = ""  # the first report with one of these is news, however familiar its other words
    unique_referents: frozenset[str] = frozenset()  # nouns that need no antecedent: "the world"
    shell_nouns: frozenset[str] = frozenset()  # nouns that always refer to earlier text: "the claim"
    # A sentence prefix that refers to the previous sentence and cannot be deleted.
    anaphoric_prefixes: re.Pattern[str] = _NEVER_MATCHES
    connectives: re.Pattern[str] = _NEVER_MATCHES  # a deletable sentence prefix, with its trailing space
    question_phrases: re.Pattern[str] = _NEVER_MATCHES  # the parts of a query that ask, other than stop words
    # Cue words -> a boilerplate pattern, tried only on sentences with one of those words.
    boilerplate: Mapping[str, str] = field(default_factory=dict)
    # Patterns over a sentence's tag string.
    caption_tags: re.Pattern[str] | None = None  # a photo caption with a date
    anaphor_tags: re.Pattern[str] = _NEVER_MATCHES  # an anaphor whose antecedent cannot be in the same sentence
    # A definite noun phrase, ending at its head noun; group 1 captures a following preposition.
    definite_phrase_tags: re.Pattern[str] | None = None
    agreement_suffix: str | None = None  # ends either a present-tense verb or its subject
    # Trimming rules that yield token spans; `trimming_rules_en` documents their parameters.
    find_mandatory_cuts: Callable[[str, int, Callable[[], list[str]]], Iterator[tuple[int, int]]] | None = None
    find_optional_clauses: Callable[[str, Callable[[], list[str]]], Iterator[tuple[int, int]]] | None = None

    def segment_text(self, text: str) -> list[str]:
        """Split `text` into words, spaces and punctuation, whose lengths sum to `len(text)`."""
        if self.code != "zh":
            from icu4py.breakers import WordBreaker

            return list(WordBreaker(text.translate(BLANKS), self.code))
        import rjieba

        return rjieba.cut(text.translate(BLANKS))

    def split_words(self, text: str) -> list[str]:
        """Return the words of `text` that count towards a word budget."""
        if self.needs_segmentation:
            return [segment for segment in self.segment_text(text) if any(map(str.isalnum, segment))]
        return text.split()

    def collapse_whitespace(self, text: str) -> str:
        """Return `text` with whitespace collapsed and, if `needs_segmentation`, no wraps between CJK characters."""
        return collapse_whitespace(_WRAP_BETWEEN_CHARACTERS.sub("", text) if self.needs_segmentation else text)
