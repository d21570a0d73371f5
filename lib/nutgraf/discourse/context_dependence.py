"""Detection of sentences that need their context, by patterns over their tags (see `nutgraf.text.tags`)."""

import re

from nutgraf.text.cluster import Cluster

_QUOTATION = re.compile(r'"[^"]*"')
_DEPENDENT_START = re.compile(
    r"""
      [\"']*(?:[hHiBcb&Rk_,;*-]|T(?![Pm]))      # "He", "Such", "This evidence"
    | t?.?B | .c[VS] | l[,pD]                   # "The other", "Reis also said", "Later,"
    | [XF(] | [^XFVS!]{1,4}; | [^XFVS]{0,12}\)_ # no subject, a parenthetical, a label such as "Details:", a dateline
    | [Nwa][^XFVS!,;"AuRk]{3,}+[Au]             # a caption or a headline: "Rescuers at the scene after"
    | (?:[^N,;]*+,)?[^NwhH]*+[hH]               # a pronoun with no noun before it in its clause
    | (?:[apog]|u[at]|![Vg])[^XFS]*,h | .h      # or as the subject, after an opening phrase
    | [^N]{0,6}h                                # or, early on, with no name before it
    | [^,;S]{0,8}T(?![Pm])                      # "Officials doubt this account"
    | [^,]{0,8}+,(?:c,|T(?![Pm])|i)             # "The mayor, however,", "In practice, this"
    """,
    re.VERBOSE,
)
_DEPENDENT_INFIX = re.compile(r'[,"][hi][cXs]?S|,Sh|pi\.$|[kA]\.$')  # ", he said", "of it."
_VERB = re.compile("[XFVS!]")


def is_context_dependent(cluster: Cluster, sentence: int, start: int = 0) -> bool:
    """Return whether the sentence of `cluster` at index `sentence`, minus its first `start` tokens, needs context.

    It does if it is anaphoric, a question, an exclamation or verbless, or uses the first person outside a quotation.
    """
    tags, first_token = cluster.get_tags(sentence)[start:], cluster.token_offsets[sentence] + start
    if _DEPENDENT_START.match(tags) or _DEPENDENT_INFIX.search(tags) or tags.endswith("?"):
        return True
    if cluster.language.anaphoric_prefixes.match(cluster.tokens.text, cluster.tokens.starts.item(first_token)):
        return True
    if cluster.language.anaphor_tags.match(tags) or _is_verbless(cluster, tags, first_token):
        return True
    return ("I" in tags and "I" in _QUOTATION.sub("", tags)) or (tags[0] == "9" and not _VERB.search(tags))


def _is_verbless(cluster: Cluster, tags: str, first_token: int) -> bool:
    """Return whether the tokens from the cluster-wide index `first_token`, tagged `tags`, contain no verb.

    Tags miss the present tense, so a word that ends in the language's `agreement_suffix` counts as evidence of a verb.
    Return False for a language without that suffix.
    """
    suffix = cluster.language.agreement_suffix
    return (
        suffix is not None
        and not _VERB.search(tags)
        and not any(
            (tag == "w" or token == first_token) and cluster.get_surface_form(token).endswith(suffix)
            for token, tag in enumerate(tags, first_token)
        )
    )
