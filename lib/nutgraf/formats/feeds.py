"""RSS 0.9 to 2.0 and Atom feeds. An entry's text keeps its HTML, as any text column does."""

import html
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats.markup import get_element_text, parse_xml
from nutgraf.formats.parsing import ParseContext, ParsedRecord

_FEED_START = re.compile(r"(?:<[?!](?:--.*?--|[^>\[]*(?:\[.*?\]\s*)?)>\s*)*+<(?:\w+:)?(?:rss|feed|RDF)[\s>]", re.S)
# Other namespaces reuse the element names: media:content is an image, and media:title its caption.
_CORE_NAMESPACE = re.compile(r"purl\.org/(rss|dc|atom)/|w3\.org/2005/Atom|netscape\.com|userland\.com")


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether `head` starts a feed."""
    return bool(_FEED_START.match(context.decode_head(head)))


def parse_feed(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each item or entry in `stream`. Raises InputError if it is not a well-formed feed."""
    root = parse_xml(context.read_bytes(stream), context.path, None if context.codec == "utf-8" else context.codec)
    if _get_local_name(root) not in ("rss", "feed", "RDF"):
        raise InputError(f"{context.path} is not an RSS or Atom feed")
    for entry in root.iter("{*}item", "{*}entry"):
        if _get_local_name(entry.getparent()) not in ("rss", "channel", "feed", "RDF"):
            continue
        children = _group_children(entry)
        texts = (_get_content(element) for element in _select_children(children, "encoded content description summary"))
        # An aggregator names the publisher here, whereas dc:source is a URL or a citation.
        source = next((element for element in _select_children(children, "source") if "/dc/" not in element.tag), None)
        fields = {
            "doc_id": _get_first_text(children, "guid id"),
            "title": _get_first_text(children, "title"),
            "date": _get_first_text(children, "pubDate published issued date updated modified"),
            "url": _find_link(children),
            "outlet": None if source is None else _get_first_text(_group_children(source), "title") or source.text,
            "text": next(filter(str.strip, texts), None),
        }
        yield ParsedRecord(fields, f"{context.path}:{entry.sourceline}")


def _get_local_name(element: Any) -> str:
    """Return the tag of `element` without its namespace."""
    return str(element.tag).rpartition("}")[2]


def _group_children(element: Any) -> dict[str, list[Any]]:
    """Return the children of `element` that are in no namespace or in a feed standard's, by local name."""
    children: dict[str, list[Any]] = {}
    for child in element:
        if not str(child.tag).startswith("{") or _CORE_NAMESPACE.search(child.tag):
            children.setdefault(_get_local_name(child), []).append(child)
    return children


def _select_children(children: dict[str, list[Any]], names: str) -> Iterator[Any]:
    """Yield the elements of `children` that have one of the space-separated `names`, in the order of `names`."""
    return (element for name in names.split() for element in children.get(name, ()))


def _get_first_text(children: dict[str, list[Any]], names: str) -> str | None:
    """Return the first non-empty text among the `children` with the space-separated `names`, in that order, or None."""
    return next(filter(None, map(get_element_text, _select_children(children, names))), None)


def _get_content(element: Any) -> str:
    """Return the text of `element`, or its inner markup if it has child elements, as Atom's XHTML content does."""
    from lxml import etree

    if not len(element):
        return element.text or ""
    markup = "".join(etree.tostring(child, encoding="unicode") for child in element)
    return html.escape(element.text or "") + re.sub(r' xmlns(?::\w+)?="[^"]*"|(?:(?<=<)|(?<=</))\w+:', "", markup)


def _find_link(children: dict[str, list[Any]]) -> str | None:
    """Return the alternate link among an entry's `children`, or else its http(s) permalink `guid`, or else None."""
    links = [link for link in _select_children(children, "link") if link.get("rel", "alternate") == "alternate"]
    urls = [link.get("href") or get_element_text(link) for link in links]
    permalinks = [
        get_element_text(guid) for guid in _select_children(children, "guid") if guid.get("isPermaLink") != "false"
    ]
    return next(filter(None, urls), None) or next((url for url in permalinks if url.startswith("http")), None)
