"""Coarse part-of-speech tags, one character per token, so that syntactic rules are regular expressions.

"But Ana Reis, 54, resigned on Monday." is tagged `bNN,9,VoD.`. A language lists its closed word classes; every other
token is tagged by its surface form.
"""

WORD, NAME, NUMBER, STOP_WORD = "w", "N", "9", "s"
INDEFINITE, DEFINITE, DEMONSTRATIVE = "a", "t", "T"
PRONOUN, POSSESSIVE, IT, SPEAKER = "h", "H", "i", "I"  # he, his, it, we
AND, BUT, CONNECTIVE, BACK_REFERENCE = "&", "b", "c", "B"  # and, but, however, "such"
RELATIVE, THAT, SUBORDINATOR = "R", "k", "u"
ON, PREPOSITION, SINCE = "o", "p", "A"  # "since" may also open a clause
AUXILIARY, FUTURE, PAST, PARTICIPLE, SPEECH = "X", "F", "V", "g", "S"
GUARD = "!"  # a negation, hedge or condition
WEEKDAY, MONTH, TIME_OF_DAY, PERIOD, WHICH_DAY, EARLY = "D", "M", "m", "P", "l", "e"  # morning, week, last, late
HONORIFIC = "Z"

_PUNCTUATION_BY_TAG = {
    ".": ".。…",
    "?": "?？!！",
    ",": ",，",
    ";": ";；:：",
    "(": "(（[",
    ")": ")）]",
    "_": "—–―_",
    "-": "-",
}
_QUOTES_BY_TAG = {'"': '"“”„«»「」『』`', "'": "'‘’"}
_TAG_BY_PUNCTUATION = {mark: tag for tag, marks in (_PUNCTUATION_BY_TAG | _QUOTES_BY_TAG).items() for mark in marks} | {
    "--": "_",
    "''": '"',
}


def get_punctuation_tag(mark: str) -> str:
    """Return the tag of the punctuation token `mark`, or else that of its first character, or else "*"."""
    return _TAG_BY_PUNCTUATION.get(mark) or _TAG_BY_PUNCTUATION.get(mark[0], "*")


def parse_word_set(words: str) -> frozenset[str]:
    """Return the set of the whitespace-separated `words`."""
    return frozenset(words.split())


def build_word_classes(words_by_tag: dict[str, str]) -> dict[str, str]:
    """Invert `words_by_tag`, whose values are space-separated words, into a mapping from word to tag."""
    return {word: tag for tag, words in words_by_tag.items() for word in words.split()}
