"""XML parsing within limits, and the extraction of text from HTML."""

import re
import warnings
from functools import cache
from typing import Any

from nutgraf.errors import InputError
from nutgraf.formats.parsing import ParsedRecord
from nutgraf.schema.records import MAX_ARTICLE_BYTES
from nutgraf.schema.rejections import RejectionReason

HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)", re.I | re.S)


def parse_xml(data: bytes, path: str, codec: str | None = None) -> Any:
    """Return the root element of `data`, the content of the file `path`, in `codec` or else its declared encoding.

    No DTD or external entity is loaded. Raises InputError for malformed XML, and past libxml2's limits: 256 levels,
    10 MB of text in one node, and entities that expand to several times the document's size. Raises UnicodeError
    if `data` does not decode.
    """
    from lxml import etree

    if codec:
        data = data.decode(codec).encode()
    parser = etree.XMLParser(
        encoding=codec and "utf-8", resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data.removeprefix(b"\xef\xbb\xbf").lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
            raise UnicodeError from None
        raise InputError(f"{path}:{error.lineno}: not valid XML: {' '.join(str(error.msg).split())}") from None


def parse_html(html: str, path: str) -> Any:
    """Return the root element of `html`, the content of the file `path`. Raises InputError if a part is unreadable."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if root is None or parser.error_log.filter_from_fatals():  # libxml2 stops at a limit, and returns what it has
        raise InputError(f"cannot read {path} as HTML: it is empty, or nested more than 256 levels deep")
    return root


def get_element_text(element: Any) -> str:
    """Return the text in `element` and its descendants on one line, or "" if `element` is None."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def extract_article(html: str | bytes, url: str | None = None) -> ParsedRecord:
    """Return the article in the page `html` from `url`, with canonical column names, or a rejected record."""
    if len(html) > MAX_ARTICLE_BYTES:
        return ParsedRecord({"url": url}, reason=RejectionReason.TEXT_TOO_LARGE)
    # The extensive search would date a page by any year on it, such as that of its copyright line.
    date_options = {"extensive_search": False, "original_date": True}
    article = _import_trafilatura().bare_extraction(
        html, url=url, include_comments=False, with_metadata=True, date_extraction_params=date_options
    )
    if not article or not article.text:
        return ParsedRecord({"url": url}, reason=RejectionReason.NO_ARTICLE_IN_PAGE)
    text = "\n\n".join(line for line in article.text.split("\n") if line.strip() != article.title)
    fields = {"title": article.title, "date": article.date, "url": url or article.url, "outlet": article.sitename}
    return ParsedRecord(fields | {"text": text})


@cache
def _import_trafilatura() -> Any:
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns that SOCKS support, for downloads, is missing
        import trafilatura
    return trafilatura
