"""Detection of names and definite nouns that need an antecedent: "Reis", "the report". Patterns are over tags."""

import re
from collections.abc import Container, Iterator

from nutgraf.text.cluster import Cluster
from nutgraf.text.lexicon import ABBREVIATION, CAPITALISED, DOT, STOP, TITLE
from nutgraf.text.tokens import PARAGRAPH

_SINGLE_NAME = re.compile(r"(?<![Nt.-])N(?![N.-]|\.N)|(?<=Z\.)N(?!N)|(?<![Nt.-])N(?=\.$)")
_ADJUNCT_PREPOSITIONS = frozenset(["in", "at", "during", "under", "near"])  # others restrict the noun: "the mayor of"
_NUMERAL = re.compile(r"\d{1,3}|two|three|four|five|six")
_SECOND_CLAUSE = re.compile(r"[^XFVS]*+[XFVS].*(?:[,_&b]|[Au].*[XFVSg])")


def find_definite_nouns(cluster: Cluster, sentence: int) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield (head term id, match in the tag string) for each unmodified definite noun phrase of `sentence`.

    `sentence` is a cluster-wide index. A phrase whose head is one of the language's `unique_referents` is skipped.
    Yield nothing if the language of `cluster` has no `definite_phrase_tags`.
    """
    first_token = cluster.token_offsets[sentence]
    pattern = cluster.language.definite_phrase_tags
    for phrase in pattern.finditer(cluster.get_tags(sentence)) if pattern else ():
        head = first_token + phrase.end() - 1
        if phrase[1] and cluster.get_surface_form(head + 1) not in _ADJUNCT_PREPOSITIONS:
            continue
        if cluster.get_surface_form(head) not in cluster.language.unique_referents:
            yield _get_term_id(cluster, head), phrase


def has_unresolved_reference(
    cluster: Cluster, sentence: int, known_terms: Container[int], follows: bool = False
) -> bool:
    """Return whether `sentence` has a surname or definite noun that refers to earlier text of its article.

    A reference whose term id is in `known_terms` is resolved. `follows` is whether the summary prints the sentence
    directly after its predecessor in the article, which a new noun such as "The move" may then refer to.
    """
    first_token = cluster.token_offsets[sentence]
    for name in _SINGLE_NAME.finditer(cluster.get_tags(sentence)):
        token = first_token + name.start()
        antecedent = _get_term_id(cluster, token) not in known_terms and _find_antecedent(cluster, sentence, token)
        if antecedent and _is_preceded_by_name(cluster, antecedent):
            return True
    may_be_paraphrase = cluster.body_position.item(sentence) > 0 and not follows
    return any(
        _find_antecedent(cluster, sentence, first_token + phrase.end() - 1) is not None
        or (may_be_paraphrase and _is_anaphoric_phrase(cluster, first_token, phrase))
        for term, phrase in find_definite_nouns(cluster, sentence)
        if term not in known_terms
    )


def _is_anaphoric_phrase(cluster: Cluster, first_token: int, phrase: re.Match[str]) -> bool:
    """Return whether the definite `phrase` is a subject, has a numeral ("the two men") or a shell noun ("the claim").

    Return False if an earlier clause of its sentence, which starts at the cluster-wide token index `first_token`, may
    be the antecedent. `phrase` is a match in that sentence's tag string.
    """
    is_subject = phrase.start() <= 1 and not phrase[1]
    has_numeral = _NUMERAL.fullmatch(cluster.get_surface_form(first_token + phrase.start() + 1)) is not None
    is_shell_noun = cluster.get_surface_form(first_token + phrase.end() - 1) in cluster.language.shell_nouns
    return (is_subject or has_numeral or is_shell_noun) and not _SECOND_CLAUSE.match(phrase.string, 0, phrase.start())


def _get_term_id(cluster: Cluster, token: int) -> int:
    """Return the term id of the token of `cluster` at index `token`."""
    return cluster.type_terms.item(cluster.tokens.type_ids.item(token))


def _find_antecedent(cluster: Cluster, sentence: int, token: int) -> int | None:
    """Return the index of the article's first token with the same term as `token`, which is in `sentence`.

    Return None if the term does not occur earlier in the article, or occurs earlier in `sentence` itself. `sentence`,
    `token` and the result are cluster-wide indices.
    """
    start = cluster.tokens.part_offsets.item(cluster.article.item(sentence))
    (occurrences,) = (
        cluster.type_terms.take(cluster.tokens.type_ids[start:token]) == _get_term_id(cluster, token)
    ).nonzero()
    return (
        start + occurrences.item(0)
        if len(occurrences) and start + occurrences.item(-1) < cluster.token_offsets[sentence]
        else None
    )


def _is_preceded_by_name(cluster: Cluster, token: int) -> bool:
    """Return whether the token at index `token` follows a name or initial, as in "Ana Reis" or "Ana M. Reis"."""
    previous_flags = cluster.flags.item(token - 1)
    if previous_flags & DOT and cluster.flags.item(token - 2) & (TITLE | ABBREVIATION):
        previous_flags = cluster.flags.item(token - 2) & ~STOP
    return previous_flags & (CAPITALISED | STOP) == CAPITALISED and cluster.tokens.separator_types[token] < PARAGRAPH
