"""The tokens that remain of a sentence during compression, with their tag string (see `nutgraf.text.tags`)."""

import re
from typing import NamedTuple

from nutgraf.text.cluster import Cluster
from nutgraf.text.disclaimers import has_disclaimer_word
from nutgraf.text.tags import parse_word_set
from nutgraf.text.tokens import JOINED
from nutgraf.text.trimming import Trimmer

VERB = re.compile(r"[XFVS]|![w!s]")

_PARENTHETICAL_REMARK = re.compile(r"\([^)]*[wpsVl!]|RX[lA]")  # also "who was later ...", "which has since ..."
# A deleted span with one of these would have limited or reversed the rest.
_QUALIFIERS = parse_word_set(
    "if unless except overturned acquitted cleared exonerated denied denies wrongly mistakenly dream drill simulation "
    "quashed reversed innocent mice rats novel joke joked jest duress"
)
_TRIMMED_SPAN = re.compile(r"\((?![Ns][N.,-]*\))|,9,")  # `drop_asides` deletes weekdays and labels
_ADJECTIVAL_PARTICIPLE = re.compile(r"V(?<=[atpoHB-]V)(?=[wN])")  # "of polluted water"
_PRESENT_TENSE_CONTEXT = re.compile(r"w(?=[atH])(?<=[wN]w)")
_UNTAGGED_VERBS = parse_word_set(
    "set put cut beat let split faces wants needs remains continues begin begins takes plans hopes expects intends "
    "plan seeks aims bans launches describes heads comes goes"
)
_SUBJECT = re.compile("[^XFVSRk,]*[ND]")
_PRESENT_TENSE_FORM = re.compile(r"(?!days|weeks|months|years|times|hours)\w+[^siu]s")


class Tokens(NamedTuple):
    """Parallel sequences with one element per token. The last token is a terminator."""

    tags: str
    texts: list[str]  # each with its leading space, if it has one
    words: list[str]  # lowercase, without spaces
    indices: list[int]  # in the cluster
    optional_texts: tuple[tuple[int, str], ...] = ()  # (cluster index of the next token, deleted text), best first

    def delete(self, start: int, end: int, is_optional: bool = False) -> Tokens:
        """Return the tokens without those from index `start` up to `end`; `is_optional` lets them be restored."""
        tags, texts, words, indices, optional_texts = self
        lacks_space = tags[end - 1 : end] == "_" and texts[end][0].isalnum()  # after "Lund—a banker—"
        return Tokens(
            tags[:start] + tags[end:],
            [*texts[:start], " " * lacks_space + texts[end], *texts[end + 1 :]],
            words[:start] + words[end:],
            indices[:start] + indices[end:],
            (*optional_texts, (indices[end], "".join(texts[start:end])))
            if is_optional and not lacks_space
            else optional_texts,
        )

    def has_qualifier(self, start: int, end: int) -> bool:
        """Return whether the tokens from index `start` up to `end` may limit or reverse the others."""
        words = self.words[start:end]
        if _PARENTHETICAL_REMARK.search(self.tags, start, end):
            return True
        return not _QUALIFIERS.isdisjoint(words) or has_disclaimer_word(" ".join(words))


def get_trimmed_tokens(cluster: Cluster, sentence: int) -> Tokens:
    """Return the tokens of the sentence of `cluster` at index `sentence`, without its mandatory cuts."""
    trimmer = Trimmer(cluster, sentence)
    span, surface_forms = slice(*cluster.token_offsets[sentence : sentence + 2]), trimmer.get_tokens()
    separator_types = cluster.tokens.separator_types[span].tolist()
    texts = [
        token if kind == JOINED else f" {token}" for token, kind in zip(surface_forms, separator_types, strict=True)
    ]
    texts[0] = f" {surface_forms[0]}"
    words = list(map(str.lower, surface_forms))
    # The lexicon has no present tense: "ranks the" is tagged here.
    tags = _PRESENT_TENSE_CONTEXT.sub(
        lambda match: "V" if _PRESENT_TENSE_FORM.fullmatch(words[match.start()]) else "w", trimmer.tags
    )
    if not _UNTAGGED_VERBS.isdisjoint(words):
        index = next(index for index, word in enumerate(words) if word in _UNTAGGED_VERBS)
        if _SUBJECT.fullmatch(tags, 0, index) and tags[index] == "w":
            tags = f"{tags[:index]}V{tags[index + 1 :]}"
    tags = _ADJECTIVAL_PARTICIPLE.sub("w", tags)
    if "9,9" in tags:  # the comma of "710,000" is not punctuation
        tags = re.sub("(?<=9),(?=9)", lambda match: "," if texts[match.end()][0] == " " else "9", tags)
    tokens = Tokens(tags, texts, words, list(range(span.start, span.stop)))
    has_cuts = trimmer.connective_token_count or _TRIMMED_SPAN.search(tags)
    for start, end in reversed(trimmer.get_mandatory_cuts()) if has_cuts else ():
        tokens = tokens.delete(start, end)
    if tokens.tags.endswith(('."', ".'")):
        tokens = tokens.delete(len(tokens.tags) - 2, len(tokens.tags) - 1)
    if tokens.tags.endswith((".", "?")):
        return tokens
    return Tokens(tokens.tags + ".", [*tokens.texts, "."], [*tokens.words, "."], [*tokens.indices, span.stop - 1])
