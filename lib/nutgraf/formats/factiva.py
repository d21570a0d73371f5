"""Factiva exports: HTML with or without field codes, and XML."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats.markup import get_element_text, parse_html, parse_xml
from nutgraf.formats.parsing import ParseContext, ParsedRecord
from nutgraf.schema.dates import parse_date

_HTML_ARTICLE = re.compile(r"""class=["']?article [a-z]{2,4}Article""")
_XML_ARTICLE = re.compile(r"<ppsarticle[\s>]")
_TEXT_ARTICLE_END = re.compile(r"^(?:AN\s+)?Do[ck]ument [A-Za-z0-9]{25}[ \r]*$", re.M)
_ARTICLE_XPATH = "//div[starts-with(@class, 'article ') and contains(@class, 'Article')]"


def is_export(text: str) -> bool:
    """Return whether the file content `text` is a Factiva export."""
    return bool(_HTML_ARTICLE.search(text) or _XML_ARTICLE.search(text) or len(_TEXT_ARTICLE_END.findall(text)) > 1)


def parse_factiva(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Return `parse_export` of the text in `stream`."""
    return parse_export(context.read_text(stream), context)


def parse_export(text: str, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each article in the export `text`. Raises InputError if it is neither HTML nor XML."""
    if _XML_ARTICLE.search(text):
        articles = map(_parse_xml_article, parse_xml(text.encode(), context.path, "utf-8").iter("{*}ppsarticle"))
    elif _HTML_ARTICLE.search(text):
        articles = map(_parse_html_article, parse_html(text, context.path).xpath(_ARTICLE_XPATH))
    else:
        raise InputError(f"{context.path} cannot be split into articles; export it from Factiva as HTML or XML")
    for number, fields in enumerate(articles, 1):
        yield ParsedRecord(fields, f"{context.path}:{number}")


def _parse_xml_article(article: Any) -> dict[str, str | None]:
    """Return `doc_id`, `title`, `date`, `outlet` and `text` of the lxml element `article`; "" for a missing one."""
    paths = {"doc_id": "accessionNo", "title": "headline", "date": "publicationDate", "outlet": "sourceName"}
    fields: dict[str, str | None] = {
        name: get_element_text(article.find(f".//{{*}}{tag}")) for name, tag in paths.items()
    }
    sections = article.iter("{*}leadParagraph", "{*}tailParagraphs")
    # A section may hold its text directly, with no paragraph elements.
    paragraphs = (p for section in sections for p in ([section] if (section.text or "").strip() else section))
    return fields | {"text": "\n\n".join(map(get_element_text, paragraphs))}


def _parse_html_article(article: Any) -> dict[str, str | None]:
    """Return `doc_id`, `title`, `date`, `outlet` and `text` of the lxml element `article`; None or "" if missing."""
    paragraphs = article.xpath(".//*[contains(@class, 'articleParagraph')]")
    accession = re.search(r"Do[ck]ument[oi]? (\w{15,25})\b", " ".join(article.itertext())[-2000:])
    coded_cells = {
        get_element_text(cell): get_element_text(cell.getnext()) for cell in article.xpath(".//td[@class='index']")
    }
    date, outlet = coded_cells.get("PD"), coded_cells.get("SN")
    if not coded_cells:  # the lines above the text are the word count, the date, an optional time, and the outlet
        lines = [get_element_text(line) for line in article.xpath("./div[not(@id) and not(@class)]")]
        index = next((index for index, line in enumerate(lines) if parse_date(line)), len(lines))
        date, *following_lines = lines[index:] or [""]
        outlet = next((line for line in following_lines if not re.match(r"\d\d?:\d\d", line)), None)
    return {
        "doc_id": accession and accession[1],
        "title": get_element_text(next(iter(article.xpath(".//*[contains(@class, 'Headline')]")), None)),
        "date": date,
        "outlet": outlet,
        "text": "\n\n".join(filter(None, map(get_element_text, paragraphs))),
    }
