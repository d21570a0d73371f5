"""Rule-based sentence compression: the token spans that may be deleted.

Only a span that a rule positively identifies is deleted; language-specific rules are fields of `Language`. No cut
overlaps a quotation.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from nutgraf.text.cluster import Cluster
from nutgraf.text.lexicon import WORD
from nutgraf.text.sentences import OUTSIDE
from nutgraf.text.tags import PERIOD, WEEKDAY
from nutgraf.text.tokens import JOINED
from nutgraf.text.trimming_rules_en import TokenSpan
from nutgraf.text.unit_conversions import is_unit_conversion

_MIN_REMAINING_TOKENS = 6
_QUANTITY_CHARACTERS = 40  # searched for the original quantity before a unit conversion
_BRACKETS = re.compile(r"\([^()]+\)(?![-'])")
_NAME_WITH_APPOSITION = re.compile(r"(?:[cb],|&N+,)(?:R|[atH][^,XFVS]*,)")  # "Also, a parts supplier,"


class Trimmer:
    """The compression of one sentence. A cut is a half-open span of token indices relative to the sentence.

    `connective_token_count` is the token count of the leading discourse connective, or 0.
    """

    __slots__ = ("_cluster", "_first_token", "_language", "_sentence", "connective_token_count", "tags")

    def __init__(self, cluster: Cluster, sentence: int) -> None:
        """Prepare to trim the sentence of `cluster` at index `sentence`."""
        self._cluster, self._sentence, self._first_token = cluster, sentence, cluster.token_offsets[sentence]
        self.tags = cluster.get_tags(sentence)
        self.connective_token_count = 0
        starts = cluster.tokens.starts
        self._language = cluster.foreign_languages.get(cluster.article.item(sentence), cluster.language)
        if match := self._language.connectives.match(cluster.tokens.text, starts.item(self._first_token)):
            token_count = int(starts[self._first_token : self._first_token + len(self.tags)].searchsorted(match.end()))
            is_name = _NAME_WITH_APPOSITION.match(self.tags)
            if token_count + 2 < len(self.tags) and self.tags[token_count] not in ",;._" and not is_name:
                self.connective_token_count = token_count

    def get_mandatory_cuts(self, keeps_weekday: bool = False) -> tuple[TokenSpan, ...]:
        """Return the sorted cuts of the first of `generate_variants`, without that of a weekday if `keeps_weekday`."""
        tags = self.tags.replace(WEEKDAY, PERIOD) if keeps_weekday else self.tags  # no rule cuts a period
        return _remove_overlaps(self._filter_unquoted_cuts(self._find_mandatory_cuts(tags)))

    def generate_variants(self) -> list[tuple[TokenSpan, ...]]:
        """Return the sorted cuts of each variant: mandatory only, then with each optional clause, then with all.

        The last exists only if there are several optional clauses. An optional variant is omitted if it leaves at most
        _MIN_REMAINING_TOKENS tokens.
        """
        language, tags = self._language, self.tags
        mandatory_cuts = self._filter_unquoted_cuts(self._find_mandatory_cuts(tags))
        variants = [_remove_overlaps(mandatory_cuts)]
        if (
            language is self._cluster.language
            and language.find_optional_clauses
            and (optional_cuts := self._filter_unquoted_cuts(language.find_optional_clauses(tags, self.get_tokens)))
        ):
            for selected_cuts in [[cut] for cut in optional_cuts] + [optional_cuts] * (len(optional_cuts) > 1):
                cuts = _remove_overlaps([*selected_cuts, *mandatory_cuts])
                if len(tags) - sum(end - start for start, end in cuts) > _MIN_REMAINING_TOKENS:
                    variants.append(cuts)
        return variants

    def get_text(self, cuts: Sequence[TokenSpan]) -> str:
        """Return the text of the sentence after deleting the sorted, disjoint `cuts`.

        If a cut removes the start, a lower-case first word is capitalised.
        """
        source, starts, ends = self._cluster.tokens[:3]
        fragments = [
            " " * has_space + source[starts.item(start) : ends.item(end - 1)]
            for start, end, has_space in self._iterate_remaining_spans(cuts)
        ]
        text = self._cluster.language.collapse_whitespace("".join(fragments))
        needs_capital = cuts and cuts[0][0] == 0 and text.partition(" ")[0].islower()
        return text[0].upper() + text[1:] if needs_capital else text

    def count_words(self, cuts: Sequence[TokenSpan]) -> int:
        """Return the word count of the sentence after deleting the sorted, disjoint `cuts`."""
        cluster = self._cluster
        if not cuts:
            return cluster.lengths.item(self._sentence)
        if cluster.language.needs_segmentation:
            return len(cluster.language.split_words(self.get_text(cuts)))
        length = 0
        for start, end, has_space in self._iterate_remaining_spans(cuts):
            separator_types = cluster.tokens.separator_types[start + 1 : end].tobytes()
            length += (has_space or not length) + len(separator_types) - separator_types.count(JOINED)
        return length

    def _iterate_remaining_spans(self, cuts: Sequence[TokenSpan]) -> Iterator[tuple[int, int, bool]]:
        """Yield (start, end, has leading space) for each run of the sentence's tokens that `cuts` leaves.

        `cuts` are sorted, disjoint, half-open token spans relative to the sentence. The yielded half-open spans are
        cluster-wide token indices.
        """
        cluster, start = self._cluster, self._first_token
        for cut_start, cut_end in (*cuts, (len(self.tags), 0)):
            if start < self._first_token + cut_start:
                is_spaced_word = cluster.flags.item(start) & WORD != 0 and not cluster.language.needs_segmentation
                yield (
                    start,
                    self._first_token + cut_start,
                    is_spaced_word or cluster.tokens.separator_types.item(start) != JOINED,
                )
            start = self._first_token + cut_end

    def get_tokens(self) -> list[str]:
        """Return the text of each token of the sentence."""
        source, starts, ends = self._cluster.tokens[:3]
        span = slice(self._first_token, self._first_token + len(self.tags))
        return [source[start:end] for start, end in zip(starts[span].tolist(), ends[span].tolist(), strict=True)]

    def _find_mandatory_cuts(self, tags: str) -> Iterator[TokenSpan]:
        """Yield what every variant omits: the connective, unit conversions and the language's cuts of `tags`.

        They are token spans relative to the sentence, and may overlap or lie inside a quotation.
        """
        language = self._language
        if self.connective_token_count:
            yield 0, self.connective_token_count
        for match in _BRACKETS.finditer(self.tags) if "(" in self.tags else ():
            source, starts, ends = self._cluster.tokens[:3]
            start, end = starts.item(self._first_token + match.start()), ends.item(self._first_token + match.end() - 1)
            preceding_text = source[max(start - _QUANTITY_CHARACTERS, starts.item(self._first_token)) : start]
            if is_unit_conversion(*map(language.collapse_whitespace, (preceding_text, source[start:end]))):
                yield match.span()
        if language is self._cluster.language and language.find_mandatory_cuts:  # the tags are the cluster language's
            yield from language.find_mandatory_cuts(tags, self.connective_token_count, self.get_tokens)

    def _filter_unquoted_cuts(self, cuts: Iterable[TokenSpan]) -> list[TokenSpan]:
        """Return the `cuts`, token spans relative to the sentence, that lie wholly outside quotations."""
        quote_states, offset = self._cluster.sentences.quote_states, self._first_token
        return [
            (start, end)
            for start, end in cuts
            if quote_states[offset + start : offset + end].tobytes().count(OUTSIDE) == end - start
        ]


def _remove_overlaps(cuts: list[TokenSpan]) -> tuple[TokenSpan, ...]:
    """Return `cuts` sorted, without those that overlap an accepted cut earlier in the list."""
    if len(cuts) < 2:
        return tuple(cuts)
    accepted_cuts: list[TokenSpan] = []
    for start, end in cuts:
        if all(end <= other_start or other_end <= start for other_start, other_end in accepted_cuts):
            accepted_cuts.append((start, end))
    return tuple(sorted(accepted_cuts))
