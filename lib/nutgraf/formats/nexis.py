"""Nexis exports: text or HTML with "1 of 5 DOCUMENTS" lines, and the Word files of Nexis Uni."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats import parsing
from nutgraf.formats.archives import open_zip
from nutgraf.formats.markup import HTML_START, parse_html, parse_xml
from nutgraf.formats.parsing import ParseContext, ParsedRecord
from nutgraf.schema.dates import parse_date

_COUNTER = r"(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+|Document \d+ de \d+)"
_START_LINE = re.compile(rf"^[ \t\f]*+(?:FOCUS - )?{_COUNTER}[ \t\r]*$", re.M)
_END_LINE = re.compile(r"^[ \t]*+End of Document[ \t\r]*$", re.M)
_BODY_LINE = re.compile(r"^[ \t]*+Body[ \t\r]*$", re.M)
_HEADER_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|SERIES|AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE|LONGUEUR|ORIGINE):",
    re.I,
)
# No paragraph of a body starts like this, so everything from here on is the footer.
_FOOTER_START = re.compile(
    r"(LOAD-DATE|Load-Date|DATE-CHARGEMENT|GRAPHIC|GRAFIK):|UPDATE: \d+\. \w+ \d{4}$|(Graphic|Classification)$"
    r"|(LANGUAGE|SPRACHE|LANGUE): [A-Z]+(; [A-Z]+)*$"
)
# These are footer fields only if nothing but other fields follows them, up to _FOOTER_START or the end.
_FOOTER_FIELD = re.compile(
    r"(LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|SUBJECT|URL):|Copyright \d{4}\b"
    r"|[A-Z-]+: [^a-z]*\(\d+%\)"
)
_ANY_FIELD = re.compile(r"[A-Z][A-Z -]+:|Copyright \d{4}\b|All Rights Reserved")
_MAX_HEADER_PARAGRAPHS = 12
_WORD_NAMESPACE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def is_export(text: str) -> bool:
    """Return whether the file content `text` is a Nexis export."""
    if HTML_START.match(text[:2000]):
        return "<DOCFULL>" in text
    text = text.replace("\r", "\n")
    return bool(_START_LINE.search(text) or (_END_LINE.search(text) and _BODY_LINE.search(text)))


def parse_nexis(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Return the articles in `stream`, a Word, HTML or text file. Raises InputError if it is not a Nexis export."""
    is_word_file = stream.read(2) == b"PK"
    stream.seek(0)
    text = _read_word_text(stream, context.path) if is_word_file else context.read_text(stream)
    if not is_export(text):
        raise InputError(f"{context.path} is not a Nexis export; save it as text, one article per file")
    return parse_export(text, context)


def parse_export(text: str, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each document in the export `text`. Its `source` ends with the document's number."""
    if HTML_START.match(text[:2000]):
        text = _convert_html_to_text(text, context.path)
    text = re.sub(r"\r\n?", "\n", text.replace("\xa0", " "))
    if _START_LINE.search(text):
        documents = map(_parse_counted_document, _START_LINE.split(text)[1:])
    else:
        documents = map(_parse_uni_document, filter(str.strip, _END_LINE.split(text)))
    for number, fields in enumerate(documents, 1):
        yield ParsedRecord(fields, f"{context.path}:{number}")


def _parse_counted_document(text: str) -> dict[str, str | None]:
    """Return the fields of `text`: the outlet, date, title, header fields, body and footer fields, as paragraphs."""
    paragraphs = [" ".join(words) for block in re.split(r"\n[ \t]*\n", text) if (words := block.split())]
    head = paragraphs[:_MAX_HEADER_PARAGRAPHS]
    date_index = next((i for i, paragraph in enumerate(head[:4]) if parse_date(paragraph[:80])), 0)
    body_index = next((i for i, paragraph in enumerate(head) if _HEADER_FIELD.match(paragraph)), date_index + 2)
    title = head[body_index - 1] if date_index < body_index - 1 < len(head) else None
    while body_index < len(paragraphs) and _HEADER_FIELD.match(paragraphs[body_index]):
        body_index += 1
    return {
        "title": title,
        "date": parse_date(head[date_index][:80]) if head else None,
        "outlet": head[0] if date_index else None,
        "text": _join_body(paragraphs[body_index:]),
    }


def _parse_uni_document(text: str) -> dict[str, str | None]:
    """Return the fields of `text`: lines with the title, outlet, date and header fields, then "Body" and the body."""
    header, *bodies = _BODY_LINE.split(text, maxsplit=1)
    lines = [line.strip() for line in header.split("\n") if line.strip()]
    # The first document follows a cover page, so the date is searched for from the end.
    date_indices = (
        index
        for index in range(len(lines) - 1, 1, -1)
        if not re.match(r"[\w -]+: |Copyright", lines[index]) and parse_date(lines[index])
    )
    index = next(date_indices, None)
    title, outlet, date = (None, None, None) if index is None else lines[index - 2 : index + 1]
    paragraphs = [line.strip() for line in "".join(bodies).split("\n") if line.strip()]
    return {"title": title, "date": parse_date(date), "outlet": outlet, "text": _join_body(paragraphs)}


def _join_body(paragraphs: list[str]) -> str:
    """Return `paragraphs` up to the footer, separated by empty lines."""
    end = next((index for index, paragraph in enumerate(paragraphs) if _FOOTER_START.match(paragraph)), len(paragraphs))
    for index in takewhile(lambda index: _ANY_FIELD.match(paragraphs[index]), reversed(range(end))):
        if _FOOTER_FIELD.match(paragraphs[index]):
            end = index
    return "\n\n".join(paragraphs[:end])


def _convert_html_to_text(html: str, path: str) -> str:
    """Return the text of the body of `html`, the file `path`, with an empty line after each paragraph."""
    root = parse_html(html, path)
    for element in root.iter("style", "script"):
        element.text = None
    for element in root.iter("p", "div", "br"):
        element.tail = ("\n" if element.tag == "br" else "\n\n") + (element.tail or "")
    return "".join(text for body in root.iter("body") for text in body.itertext())


def _read_word_text(stream: BinaryIO, path: str) -> str:
    """Return the text of the Word document in `stream`, the file `path`, with one paragraph per line.

    Return "" if the archive has no word/document.xml.
    """
    with open_zip(stream, path, parsing.MAX_DOCUMENT_BYTES) as archive:
        if "word/document.xml" not in archive.namelist():
            return ""
        root = parse_xml(archive.read("word/document.xml"), path)
    paragraph_tag, text_tag, break_tag = (_WORD_NAMESPACE + name for name in ("p", "t", "br"))
    return "".join(
        {paragraph_tag: "\n", break_tag: " "}.get(element.tag) or element.text or ""
        for element in root.iter(paragraph_tag, text_tag, break_tag)
    )
