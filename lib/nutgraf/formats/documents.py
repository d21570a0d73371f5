"""Parsing of plain text, NIST SGML and saved web pages. A subdirectory of the input is a cluster."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from nutgraf.errors import InputError
from nutgraf.formats import factiva, nexis, nist
from nutgraf.formats.markup import HTML_START, extract_article
from nutgraf.formats.parsing import ParseContext, ParsedRecord, get_file_name, get_subdirectory, get_suffix
from nutgraf.schema.rejections import RejectionReason

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_SGML_SUFFIXES = (".sgml", ".sgm", ".xml")
TEXT_SUFFIXES = (".txt", ".text", ".md", *_SGML_SUFFIXES, *HTML_SUFFIXES)

_ARTICLE_END = re.compile(r"</(?:article|story|item|entry|record|row|document|newsItem|nitf|reuters)>", re.I)
# RTF, a mailbox, RIS citations, or a MIME message such as an emailed export
_UNSUPPORTED_START = re.compile(
    r"\{\\rtf|From \S+ +\w{3} \w{3} +\d+ \d\d:|\s*TY  - |(?:(?:[\w-]+:|[ \t]).*\n){1,200}?Content-Type: multipart/"
)
# Each occurs once in every article of an export from ProQuest or Europresse.
_UNSUPPORTED_ARTICLE_MARKERS = ("ProQuest document ID", "ProQuest document link", 'class="DocPublicationName"')


def parse_document(stream: BinaryIO, context: ParseContext) -> Iterable[ParsedRecord]:
    """Return the records of `context.schema` in `stream`, with canonical column names.

    Ids that the content lacks derive from `context.path`. Without `context.root`, only articles can be parsed: they
    have no `cluster_id`, and `doc_id` defaults to the entire path. Raises UnicodeError or InputError for a file of
    several articles that does not decode or cannot be split.
    """
    data, root, path = context.read_bytes(stream), context.root, context.path
    try:
        text = data.decode(context.codec).removeprefix("\ufeff")
    except UnicodeError:
        if _has_many_articles(data.decode(context.codec, "ignore").replace("\0", "")):
            raise  # one rejected record would not be a true count
        return [context.reject_undecodable()]
    if root is None:
        return _parse_articles(text, context, {"doc_id": path})
    cluster_id, stem = infer_cluster_id(root, path), _get_stem(path)
    if context.schema.name == "articles":
        return _parse_articles(text, context, {"doc_id": stem} | ({"cluster_id": cluster_id} if cluster_id else {}))
    if context.schema.name == "queries":
        if nist.TOPIC_TAG.search(text):
            return nist.parse_topics(text)
        return [ParsedRecord({"cluster_id": cluster_id or stem, "query": text})]
    if context.schema.name == "references":  # CLUSTER/*.txt or CLUSTER.txt
        ids = {"cluster_id": cluster_id or stem}
    else:  # SYSTEM/CLUSTER.*
        ids = {"cluster_id": get_file_name(path).stem, "system": get_subdirectory(root, path) or path.split("/")[-2]}
    return [ParsedRecord({**(nist.parse_summary_name(get_file_name(path).name) or ids), "text": text})]


def infer_cluster_id(root: str, path: str) -> str | None:
    """Return the NIST cluster directory of the file `path`, else its subdirectory of `root`, else None."""
    parent = path.split("/")[-2]
    return parent.lower() if nist.CLUSTER_DIRECTORY.fullmatch(parent) else get_subdirectory(root, path) or None


def _has_many_articles(text: str) -> bool:
    """Return whether the file content `text` is in a format that holds several articles."""
    is_export = factiva.is_export(text) or nexis.is_export(text) or _is_unsupported_export(text)
    return is_export or len(nist.ARTICLE_TAG.findall(text)) > 1


def _is_unsupported_export(text: str) -> bool:
    """Return whether the file content `text` is in a known format of several articles that has no parser."""
    return bool(_UNSUPPORTED_START.match(text)) or any(text.count(mark) > 1 for mark in _UNSUPPORTED_ARTICLE_MARKERS)


def _get_stem(path: str) -> str:
    """Return the file name of `path`, without its suffix if that is one of TEXT_SUFFIXES."""
    name = get_file_name(path)
    return name.stem if get_suffix(path) in TEXT_SUFFIXES else name.name


def _parse_articles(text: str, context: ParseContext, default_ids: dict[str, str]) -> Iterable[ParsedRecord]:
    """Return the articles in the file content `text`. `default_ids` fills missing ids, except in a database export."""
    if factiva.is_export(text):
        return factiva.parse_export(text, context)
    if nexis.is_export(text):
        return nexis.parse_export(text, context)
    return (
        record._replace(
            fields=default_ids | {name: value for name, value in record.fields.items() if value is not None}
        )
        for record in _parse_own_articles(context.path, text)
    )


def _parse_own_articles(path: str, text: str) -> Iterable[ParsedRecord]:
    """Return the articles in `text`, the content of the file `path`, which is HTML, NIST SGML or plain text.

    Binary content, or markup with no <DOC> element, gives one rejected record. Raises InputError for another format
    that holds several articles.
    """
    if text.count("\0") > len(text) / 100 + 1:
        return [ParsedRecord(reason=RejectionReason.NOT_TEXT_FILE)]
    is_unsupported = _is_unsupported_export(text)
    if not is_unsupported and (get_suffix(path) in HTML_SUFFIXES or HTML_START.match(text[:2000])):
        return [extract_article(text)]
    is_markup = text.lstrip().startswith("<")
    if is_markup and nist.ARTICLE_TAG.search(text):
        return nist.parse_articles(text)
    if is_unsupported or (is_markup and len(_ARTICLE_END.findall(text)) > 1):
        raise InputError(f"{path} is in a format that nutgraf cannot split into articles; save it as CSV or JSON Lines")
    if get_suffix(path) in _SGML_SUFFIXES or text.lstrip().startswith("<?xml"):
        return [ParsedRecord(raw_text=text, reason=RejectionReason.NO_DOC_ELEMENT)]
    return [ParsedRecord({"text": text})]
