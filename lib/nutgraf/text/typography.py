"""Removal of stray spaces around punctuation in output text."""

import re

# Spaces before ; : ! ? and inside guillemets are correct in French, and stay.
_STRAY_SPACE = re.compile(
    r" (?:(?<=[(\[] )|(?=[)\]])"
    r"|(?<=[\w)\]%”’] )(?=[,.](?:[ ”\"]|$))(?!\. \.)"  # not an ellipsis, ".5" or ".com"
    r"|(?<=\w )(?=['’](?:s|re|ve|ll)\b|n['’]t\b)"
    r"|(?<=[,.] )(?=”(?: |$))|(?<=^“ )|(?<= “ ))"
)


def normalize_spacing(text: str) -> str:
    """Return `text`, whose whitespace is collapsed, without spaces inside brackets or before commas and full stops."""
    return _STRAY_SPACE.sub("", text)
