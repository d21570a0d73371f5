"""The reasons for which an input record is rejected."""

from enum import StrEnum

from nutgraf.schema.records import MAX_ARTICLE_BYTES, MAX_CLUSTER_ARTICLES, MAX_CLUSTER_BYTES

MAX_JSON_DEPTH = 200
REMOVED_TEXT = "[Removed]"  # NewsAPI's text for a withdrawn article
DECODE_ERROR_ADVICE = "set `encoding` to its encoding, such as cp1252 or utf-16"


class RejectionReason(StrEnum):
    """A member's value is the `reason` that the `rejected` table stores."""

    CONFLICTING_DOC_ID = "another article of its cluster has the same doc_id; give each its own"
    CLUSTER_TOO_LARGE = (
        f"its cluster is past the limit of {MAX_CLUSTER_ARTICLES:,} articles or {MAX_CLUSTER_BYTES // 10**6} MB; "
        "split the cluster, or drop cluster_id to have its articles grouped into stories"
    )
    NO_TEXT = "no text"
    TEXT_TOO_LARGE = f"the text is over {MAX_ARTICLE_BYTES // 10**6} MB; split it into articles"
    TEXT_NOT_STRING = "the text is a number, a list or an object, not a string"
    TEXT_NOT_UTF8 = "the text is not valid UTF-8"
    NO_CLUSTER_ID = "no cluster_id (to have stories found instead, give `columns` cluster_id=)"
    CLUSTER_ID_IS_LIST = "the cluster_id is a list; repeat the article for each cluster"
    INVALID_JSON = "not valid JSON"
    NOT_JSON_OBJECT = "not a JSON object"
    NESTED_TOO_DEEPLY = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"
    TOO_MANY_CELLS = "more cells than the header; quote the text"
    TOO_FEW_CELLS = "fewer cells than the header, and none that is evidently the text"
    UNESCAPED_QUOTE = "a quotation mark inside a quoted cell is not doubled"
    NO_TEXT_COLUMN_IN_SHEET = "the sheet has no text column"
    UNREAD_MEMBER = "the file is not in the format of the archive's other files"
    REMOVED_ARTICLE = f"the provider replaced the article with {REMOVED_TEXT}"
    NOT_WEB_PAGE = "the response is not an HTML page with status 200"
    NOT_TEXT_FILE = "not a text file; if it is UTF-16, set `encoding` to utf-16"
    NO_DOC_ELEMENT = "markup with no <DOC> element"
    UNCLOSED_DOC_ELEMENT = "the <DOC> element is not closed"
    NO_ARTICLE_IN_PAGE = "no article was found in the page"


def format_decode_error(path: str, codec: str) -> str:
    """Return the message for the file `path`, whose bytes are not valid in the encoding `codec`."""
    return f"{path} is not valid {codec}; {DECODE_ERROR_ADVICE}"
