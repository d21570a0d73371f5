"""WARC files, as in Common Crawl News, read one record at a time."""

import io
import re
from collections.abc import Iterator
from contextlib import redirect_stderr, suppress
from typing import Any, BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats.markup import HTML_START, extract_article
from nutgraf.formats.parsing import ParseContext, ParsedRecord
from nutgraf.schema.records import MAX_ARTICLE_BYTES
from nutgraf.schema.rejections import RejectionReason

_CONTENT_RECORD_TYPES = ("response", "resource", "conversion")  # the others describe the crawl


def matches_head(head: bytes, context: ParseContext) -> bool:
    """Return whether `head` starts a WARC file."""
    return bool(re.match(rb"WARC/\d\.\d+\r?\n", head))


def parse_warc(stream: BinaryIO, context: ParseContext) -> Iterator[ParsedRecord]:
    """Yield a record for each captured page in `stream`. Its `source` ends with the number of its WARC record.

    An article whose page has no date gets that of its capture. Raises InputError if `stream` is damaged or truncated.
    """
    for source, record, payload in _iterate_payloads(stream, context.path):
        article = _convert_payload(record, payload)
        date = article.fields.get("date") or record.rec_headers.get_header("WARC-Date")
        raw_text = article.fields["url"] if article.reason else None
        yield article._replace(fields={**article.fields, "date": date}, source=source, raw_text=raw_text)


def _iterate_payloads(stream: BinaryIO, path: str) -> Iterator[tuple[str, Any, bytes]]:
    """Yield the source, the warcio record and the start of the payload of each content record in the file `path`."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    # warcio ends without an error at a record that has no complete HTTP header, so that is parsed here.
    records, number = WARCIterator(stream, no_record_parse=True), 0
    while True:
        number += 1
        try:
            with redirect_stderr(io.StringIO()):  # warcio prints what `err_count` counts
                if (record := next(records, None)) is None:
                    return
                is_content = record.rec_type in _CONTENT_RECORD_TYPES
                if not (record.rec_headers.get_header("Content-Length") or "").isdigit():
                    raise ArchiveLoadFailed("it has no Content-Length")
                block = record.raw_stream
                if record.rec_type == "response":
                    with suppress(EOFError):
                        url = record.rec_headers.get_header("WARC-Target-URI") or ""
                        record.http_headers = records.loader.load_http_headers("response", url, block, record.length)
                payload = record.content_stream().read(MAX_ARTICLE_BYTES + 1) if is_content else b""
                records.read_to_end()
            if block.limit or records.err_count:
                raise ArchiveLoadFailed("its size is not its Content-Length")
        except ArchiveLoadFailed as error:
            detail = " ".join(str(error).split())[:100]
            raise InputError(f"{path}: WARC record {number} is damaged or truncated: {detail!r}") from None
        if is_content:
            yield f"{path}:{number}", record, payload


def _convert_payload(record: Any, payload: bytes) -> ParsedRecord:
    """Return the article in `payload`, the content of the warcio `record`, or a rejected record."""
    url, http_headers = record.rec_headers.get_header("WARC-Target-URI"), record.http_headers
    content_type = ((http_headers or record.rec_headers).get_header("Content-Type") or "").lower()
    if record.rec_type == "conversion":  # a WET file holds extracted text
        try:
            return ParsedRecord({"url": url, "text": payload.decode()})
        except UnicodeError:
            return ParsedRecord({"url": url}, reason=RejectionReason.TEXT_NOT_UTF8)
    is_html = "html" in content_type or (not content_type and HTML_START.match(payload[:2000].decode("latin-1")))
    if not is_html or (http_headers and http_headers.get_statuscode() != "200"):
        return ParsedRecord({"url": url}, reason=RejectionReason.NOT_WEB_PAGE)
    page: str | bytes = payload  # trafilatura decodes a page whose header has no usable charset
    if charset := re.search(r"charset=[\"']?([\w-]+)", content_type):
        with suppress(LookupError, ValueError):  # browsers read ISO-8859-1 as cp1252
            page = payload.decode("cp1252" if charset[1] == "iso-8859-1" else charset[1])
    return extract_article(page, url)
