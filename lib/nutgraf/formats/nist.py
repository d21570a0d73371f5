"""Parsers for NIST's DUC and TAC distributions: SGML articles, model summary file names and topic files."""

import html
import re
from collections.abc import Iterator

from nutgraf.formats.parsing import ParsedRecord, get_file_name
from nutgraf.schema.dates import parse_date
from nutgraf.schema.rejections import RejectionReason

# Such as D30001.M.100.T.A or D0901-A.M.100.A.B: topic, document set, size, selector, author.
SUMMARY_NAME = re.compile(r"(D\d+)(-[A-C])?\.M\.\d+\.([A-Z])\.(\w+)", re.I)
CLUSTER_DIRECTORY = re.compile(r"d\d{3,5}[a-z](-[a-c])?", re.I)
ARTICLE_TAG = re.compile(r"<DOC(\s[^>]*)?>")
TOPIC_TAG = re.compile(r"<topic(\s[^>]*)?>", re.I)

_TYPESETTING = re.compile(r"&(UR|LR|QL|QC|QR|HT|Cx\w\w);")
_MARKUP = re.compile(r"<!--.*?-->|</?[A-Za-z][^<>]*>", re.S)


def parse_articles(sgml: str) -> Iterator[ParsedRecord]:
    """Yield a record with `doc_id`, `text`, `title` and `date` for each <DOC> element of `sgml`.

    An element that is not closed gives a rejected record.
    """
    for attributes, body in _split_elements(sgml, ARTICLE_TAG):
        if "</DOC>" not in body:
            yield ParsedRecord(raw_text=body, reason=RejectionReason.UNCLOSED_DOC_ELEMENT)
            continue
        doc_id = _strip_markup(_get_element_content(body, "DOCNO")) or _get_id_attribute(attributes)
        date_match = re.search(r"((?:19|20)\d{6})\.\d", doc_id)
        yield ParsedRecord(
            {
                "doc_id": doc_id or None,
                "text": _extract_paragraphs(_get_element_content(body, "TEXT")),
                "title": _strip_markup(_get_element_content(body, "HEADLINE|HEAD|HL")),
                "date": parse_date(
                    date_match[1] if date_match else _strip_markup(_get_element_content(body, "DATE_TIME|DATE"))
                ),
            }
        )


def parse_summary_name(name: str) -> dict[str, str] | None:
    """Return the `cluster_id` and `system` (the author) in the file `name`, or None if it is not a NIST name."""
    if not (match := SUMMARY_NAME.fullmatch(name)):
        return None
    topic, document_set, selector, author = match.groups("")
    return {"cluster_id": f"{topic}{selector}{document_set}".lower(), "system": author}


def select_schema_paths(paths: list[str], schema_name: str) -> list[str]:
    """Return those of `paths` whose NIST file names match the schema `schema_name`, or all of them if none does.

    NIST distributes articles, summaries and topics in one directory, which may be the input for any of the three.
    """
    summary_paths = {path for path in paths if parse_summary_name(get_file_name(path).name)}
    topic_paths = {path for path in paths if re.search(r"topics.*\.(sgml|xml)$", get_file_name(path).name, re.I)}
    if schema_name == "articles":
        selected_paths = set(paths) - summary_paths - topic_paths
    else:
        selected_paths = topic_paths if schema_name == "queries" else summary_paths
    return sorted(selected_paths) or paths


def parse_topics(sgml: str) -> Iterator[ParsedRecord]:
    """Yield `cluster_id` and `query` (title, then narrative) for each topic in `sgml`, or each of its document sets."""
    for attributes, body in _split_elements(sgml, TOPIC_TAG):
        title, narrative = (
            _strip_markup(_get_element_content(body, "title")),
            _strip_markup(_get_element_content(body, "narr|narrative")),
        )
        query = f"{title}{'' if title[-1:] in '.?!' else '.'} {narrative}".strip()
        document_sets = [
            _get_id_attribute(docset_attributes) for docset_attributes in re.findall(r"<docset\w(\s[^>]*)>", body)
        ]
        for cluster_id in document_sets or [
            _strip_markup(_get_element_content(body, "num")) or _get_id_attribute(attributes)
        ]:
            yield ParsedRecord({"cluster_id": cluster_id.lower(), "query": query})


def _split_elements(sgml: str, start_tag: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Return, for each match of `start_tag` in `sgml`, its attributes and the text up to the next match."""
    _, *parts = start_tag.split(sgml)
    return zip((attributes or "" for attributes in parts[::2]), parts[1::2], strict=True)


def _get_id_attribute(attributes: str) -> str:
    """Return the value of `id` in a tag's `attributes`, or "" if it is absent."""
    match = re.search(r'\bid\s*=\s*"([^"]*)"', attributes)
    return match[1] if match else ""


def _get_element_content(sgml: str, tags: str) -> str:
    """Return the newline-joined content of the elements of `sgml` whose name matches the pattern `tags`."""
    return "\n".join(body for _, body in re.findall(rf"<({tags})(?:\s[^>]*)?>(.*?)(?:</\1>|\Z)", sgml, re.S | re.I))


def _strip_markup(sgml: str) -> str:
    """Return `sgml` as one line of plain text, without tags, comments or typesetting codes."""
    return " ".join(html.unescape(_MARKUP.sub(" ", _TYPESETTING.sub(" ", sgml))).split())


def _extract_paragraphs(sgml: str) -> str:
    """Return the paragraphs of `sgml` as plain text, separated by empty lines.

    A paragraph is a <P> element or, in an article that has none, starts at an indented or empty line.
    """
    sgml = re.sub(r"<ANNOTATION>.*?</ANNOTATION>", "", re.sub(r"\r\n?", "\n", sgml), flags=re.S | re.I)
    boundary = r"(?i)</?P>" if re.search("(?i)<P>", sgml) else r"\n(?=[ \t\n])"
    return "\n\n".join(filter(None, map(_strip_markup, re.split(boundary, sgml))))
