"""Detection of sentences that mislead without a neighbour, such as the claim after "The following is false:"."""

import re

import numpy as np

from nutgraf.numeric.arrays import BoolArray
from nutgraf.text.cluster import Cluster

_FICTION_WORDS = "satire satirical parody spoof fiction fictional retracted satirique parodie 讽刺 虚构"
_FALSEHOOD_WORDS = (
    "false falsely untrue fake hoax myth myths rumor rumors rumour rumours debunked misleading incorrect inaccurate "
    "fabricated baseless unfounded unverified unconfirmed unproven misinformation disinformation hypothetical "
    "faux fausse fausses rumeur rumeurs intox infox falso falsa bulo falsch 谣言 传言 传闻 不实 虚假 辟谣"
)
_DISCLAIMER_WORDS = frozenset(f"{_FICTION_WORDS} {_FALSEHOOD_WORDS}".split())
_CUE_WORDS = f"{_FICTION_WORDS} {_FALSEHOOD_WORDS} claim true wrong"
_FICTION, _FALSEHOOD = (f"(?:{'|'.join(words.split())})" for words in (_FICTION_WORDS, _FALSEHOOD_WORDS))
_VERDICT = rf"(?:{_FALSEHOOD}|{_FICTION}|wrong|not true)"
_ARTICLE_DISCLAIMER = re.compile(
    rf"^\W*{_FICTION}\s*(?:[^\w\s,]|$)"
    rf"|\b(?:this|the following|cet) (?:article|story|post|piece|column) (?:is|was|has|est)\b[\w ]{{0,25}} {_FICTION}\b"
)
_FORWARD_DISCLAIMER = re.compile(
    rf"^\W*(?:(?:the )?(?:\w+ )?(?:claim|{_FALSEHOOD})(?: claims?| news| #?\d+)?\W*$)"
    rf"|^(?=.*(?:\bthe following\b|\bwhat follows\b|\bbelow\b(?! \w*\d)|\bsuivantes?\b|以下|下列|[:：]$)).*{_VERDICT}"
)
_BACKWARD_DISCLAIMER = re.compile(
    r"\W*(?:(?:but |however, )?(?:th(?:at|is|ese|ose)(?: claims?| story| statements?| rumou?rs?)?|the claims? above"
    r"|the claim|it)(?: is| was| are| were|.s)(?: an?| \w+ly)? |(?:verdict|rating|fact.check)\W+(?:\w+ )?)?"
    r"(?:false|untrue|fake|hoax|myth|incorrect|not true)\W*$"
)
_LIST_ITEM = re.compile(r"[-–•*·]|\(?\d{1,2}[.)、]")
_PLURAL_SUBJECT = re.compile(r"\b(?:are|were|claims|myths|rumou?rs|statements|sont)\b")
_MAX_DISCLAIMER_WORDS = 20
_MAX_LIST_PARAGRAPHS = 5  # after a plural disclaimer whose items have no list markers


def find_disclaimed_sentences(cluster: Cluster) -> BoolArray:
    """Return a mask, indexed by sentence of `cluster`, of those that another sentence disowns or attributes.

    A disclaimer covers its article ("This story is satire"), the text after it ("The following claim is false:") or
    the sentence before it ("That is untrue."). An attribution that ends in a colon covers the next unquoted paragraph.
    """
    is_disclaimed = np.zeros(len(cluster), np.bool_)
    for sentence in cluster.find_cue_words(_CUE_WORDS).nonzero()[0].tolist():
        is_long = cluster.lengths.item(sentence) > _MAX_DISCLAIMER_WORDS
        if is_long and not re.search("^.{1,4}[_)*-]|;", cluster.get_tags(sentence)):  # no label and no colon
            continue
        text, article = cluster.get_text(sentence).lower(), cluster.article.item(sentence)
        first, end = cluster.article_offsets[article : article + 2].tolist()
        if _ARTICLE_DISCLAIMER.search(text):
            is_disclaimed[first:sentence] = is_disclaimed[sentence + 1 : end] = True
            continue
        if sentence > first and _BACKWARD_DISCLAIMER.match(text) and "S" not in cluster.get_tags(sentence - 1):
            is_disclaimed[sentence - 1] = True
        if _FORWARD_DISCLAIMER.match(text):
            paragraph_count = _MAX_LIST_PARAGRAPHS if _PLURAL_SUBJECT.search(text) else 1
            is_disclaimed[sentence + 1 : _find_scope_end(cluster, sentence, paragraph_count)] = True
    last_token_types = cluster.tokens.type_ids.take(cluster.sentences.offsets[1:-1] - 1)
    for sentence in (cluster.lexicon_entries.tags.take(last_token_types) == ord(";")).nonzero()[0].tolist():
        if re.search("[S!][^,]{0,6}$", cluster.get_tags(sentence)) and cluster.get_tags(sentence + 1)[0] != '"':
            is_disclaimed[sentence + 1 : _find_scope_end(cluster, sentence, 1)] = True
    return is_disclaimed


def has_disclaimer_word(text: str) -> bool:
    """Return whether `text` has a word that marks a claim as false or fictional, such as "hoax" or "satire"."""
    return not _DISCLAIMER_WORDS.isdisjoint(re.findall(r"\w+", text.lower()))


def _find_scope_end(cluster: Cluster, sentence: int, paragraph_count: int) -> int:
    """Return the exclusive end index of the `paragraph_count` paragraphs, and any list, after `sentence`.

    Both are sentence indices of `cluster`. The result is at most the end of the article.
    """
    paragraphs = cluster.surface.paragraphs
    article_end = cluster.article_offsets.item(cluster.article.item(sentence) + 1)
    end = sentence + 1
    while end < article_end and (paragraph_count > 0 or _LIST_ITEM.match(cluster.get_text(end))):
        paragraph_count = 0 if _LIST_ITEM.match(cluster.get_text(end)) else paragraph_count - 1
        end = int(paragraphs.searchsorted(paragraphs[end], "right"))
    return min(end, article_end)
