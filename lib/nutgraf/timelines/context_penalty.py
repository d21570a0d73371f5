"""The risk that a sentence is unclear to a reader who knows only the subject and the date."""

import re
from collections.abc import Container

from nutgraf.discourse.context_dependence import is_context_dependent
from nutgraf.discourse.mentions import find_definite_nouns, has_unresolved_reference
from nutgraf.text.cluster import Cluster
from nutgraf.timelines.clauses import parse_main_clause

_MIN_WORDS = 5
_MIN_LATER_SENTENCE_WORDS = 10  # a shorter sentence after an article's first rarely names its occasion
# "The senator played", "Some of her emails", "the claims were", or "made the comment Monday".
_ANAPHORIC_PHRASE = re.compile(
    r"(?:[po][^,]*,)?t[N9ws-]*w[scel]*[XVS]|[^N]*[hH]|.*(?:[Au]kw|T[w9]|tS[XV,.]|[pVS]tw+[De])"
)
_DEMONSTRATIVE = re.compile(r"[po]kw|[poAu]T[w9]")  # "of that money", "under these laws"
_QUOTATION = re.compile(r'"[^"]*"')
# The patterns above match tags, and those below match text.
_ANAPHORIC_WORDS = re.compile(
    r"\b(?:such (?!as\b)|for (?:example|instance)|as well[,.]|as much(?! as)|similar"
    r"|the (?:two|three|four|five|six|pair)\b)"
)
_RESPONSE_VERB = re.compile(
    r"(?:also|likewise|spoke|responded|replied|echoed|reiterated|repeated|followed|added|continued|countered|doubled) "
)
_JOINED_HEADLINE = re.compile(r"(?:\w+ ){2,}[a-z]+ (?:The|An?) ")
_PAGE_LABEL = re.compile(r"(?:[A-Z]{4}|\w{3,5}\.? \d\d? \()[\w ,./()]{0,45}?(?:[:—–]| --? )|CLOSE ")
_QUOTATION_END = re.compile(r",[^A-Za-z0-9\n]*\Z")  # before the attribution in '"...," Reis said'


def compute_context_penalty(cluster: Cluster, sentence: int, start: int, known_terms: Container[int]) -> float:
    """Return the penalty of `sentence` in `cluster`, without its first `start` tokens, for not standing alone.

    The term ids in `known_terms` need no introduction.
    """
    text, tags = cluster.get_text(sentence), cluster.get_tags(sentence)[start:]
    is_fragment = cluster.surface.is_quoted[sentence] or cluster.surface.is_run_on[sentence]
    min_words = _MIN_WORDS + 3 * ("S" in tags)  # "Reis said at a news conference."
    if is_fragment or cluster.lengths[sentence] < min_words or is_context_dependent(cluster, sentence, start):
        return 1
    if (headline := _JOINED_HEADLINE.match(text)) and not re.search("[XVS]", tags[: headline[0].count(" ")]):
        return 1
    is_first, is_english = cluster.body_position.item(sentence) == 0, cluster.language.code == "en"
    penalty = (
        0.3 * ("\ufffd" in text)
        + 0.6 * (start == 0 and _PAGE_LABEL.match(text) is not None)
        + 0.5 * (is_english and _DEMONSTRATIVE.search(_QUOTATION.sub("", tags)) is not None)
        # The antecedent of a first sentence's word is in a caption, which the writer did not rely on.
        + (0.35 if is_first else 0.7) * has_unresolved_reference(cluster, sentence, known_terms)
    )
    if is_first:
        return penalty
    offset = cluster.tokens.starts.item(cluster.token_offsets[sentence])
    penalty += (
        0.1
        + 0.3 * (cluster.lengths.item(sentence) < _MIN_LATER_SENTENCE_WORDS)
        + 0.3 * (tags[0] in "\"'")
        + bool(_QUOTATION_END.search(cluster.tokens.text, max(offset - 12, 0), offset))
    )
    if not is_english:
        return penalty
    verb_token = cluster.token_offsets[sentence] + parse_main_clause(cluster, sentence).verb_start
    has_anaphor = (
        _ANAPHORIC_PHRASE.match(tags)
        or _ANAPHORIC_WORDS.search(text)
        or any(_RESPONSE_VERB.match(cluster.tokens.text, i) for i in cluster.tokens.starts[verb_token - 1 :][:2])
    )
    # An article introduces "the strike" by a paraphrase as often as by that word.
    has_definite_noun = any(term not in known_terms for term, _ in find_definite_nouns(cluster, sentence))
    return penalty + 0.5 * bool(has_anaphor) + 0.35 * has_definite_noun
