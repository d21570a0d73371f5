"""HTML tags and character references in an article's text.

These are patterns and not a parser, because each edit needs its source offsets and the text is often a fragment.
"""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from nutgraf.text.markup.edits import Edit

# Evidence that angle brackets are HTML, and not a comparison, an address or a ticker such as <VLR.N>.
_HTML_EVIDENCE = re.compile(r"<(?:/[a-z]\w*>|(?:p|br|hr|li|b|i) ?/?>|[a-z]\w*\s+[\w-]+=|!--)", re.IGNORECASE)
_PARAGRAPH_TAG = re.compile(r"<p[\s>]", re.IGNORECASE)
_ATTRIBUTES = r"""(?:\s(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+)?/?"""
_NON_TEXT_ELEMENT = (
    r"!--.*?(?:-->|\Z)|[!?][^<>]*+>|(?P<raw>script|style)[\s>].*?(?:</(?P=raw)\s*>|\Z)"
    rf"|(?P<skipped>del|s|strike|rt|title|figcaption|button){_ATTRIBUTES}>[^<]*+</(?P=skipped)>"
)
_TAG_OR_LINE_BREAK = re.compile(
    rf"<(?:!\[CDATA\[|{_NON_TEXT_ELEMENT}|/?(?P<name>[a-z][a-z\d-]*+(?::[a-z]++)?){_ATTRIBUTES}(?:>|\Z))"
    r"|\]\]>|\n\s*+",
    re.IGNORECASE | re.DOTALL,
)
_BLOCK_TAGS = """address article aside blockquote body caption center dd details div dl dt figcaption figure footer form
h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td text th title tr ul"""
_REPLACEMENTS_BY_TAG = dict.fromkeys(_BLOCK_TAGS.split(), "\u2029") | {"br": "\u2028", "img": " "}
_EXPONENT = re.compile(r"(?<=\d)<sup>-?\d", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)?")


def find_tags(text: str) -> Iterator[Edit]:
    """Yield the edits that remove the tags, comments and scripts of `text`. A block-level tag ends a paragraph.

    An exponent's opening tag becomes "^". If `text` has paragraph tags, a single line break becomes a space. Nothing is
    yielded unless `text` looks like HTML.
    """
    if not _HTML_EVIDENCE.search(text):
        return
    has_paragraph_tags = _PARAGRAPH_TAG.search(text)
    for match in _TAG_OR_LINE_BREAK.finditer(text):
        if match[0][0] == "\n":
            if has_paragraph_tags and match[0].count("\n") == 1:  # a wrap in the HTML source
                yield *match.span(), " "
        elif _EXPONENT.match(text, match.start()):  # 10<sup>6</sup> is not 106
            yield *match.span(), "^"
        else:
            yield *match.span(), _REPLACEMENTS_BY_TAG.get((match["name"] or "").lower(), "")


def find_character_references(text: str) -> Iterator[Edit]:
    """Yield the edits that decode the character references of `text`, including repeatedly escaped ones."""
    for match in _REFERENCE.finditer(text):
        if (reference := match[1]) and (reference[0] == "#" or reference in html5):
            yield *match.span(), unescape(f"&{reference}")
        elif (end := match.start(1) if reference else match.end()) > match.start() + 1:
            yield match.start(), end, "&"
