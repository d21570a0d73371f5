"""The HTML that a notebook shows for a summary or a table of summaries."""

import re
from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING, Any
from weakref import ref

if TYPE_CHECKING:
    import pandas as pd

    from nutgraf.schema.records import Sentence, Summary

_MAX_ROWS = 20
_HIDDEN_COLUMNS = ("sentences", "update_sentences", "keywords", "words", "objective", "optimal", "language")
_HIDDEN_IF_CONSTANT = ("method", "output")
_MAX_LISTED_VALUES = 3
# Without these classes, Jupyter typesets the text between two dollar signs as a formula.
_CONTAINER = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def render_summary(summary: Summary) -> str:
    """Return HTML with the headline of `summary`, each sentence followed by its source, and any message."""
    parts = [f"<p><b>{escape(summary.headline)}</b></p>"] if summary.headline else []
    parts += [f"<p>{escape(s.text)} <small>[{_render_source(s)}]</small></p>" for s in summary.sentences]
    parts += [f"<p><i>{escape(summary.message)}</i></p>"] if summary.message else []
    return _CONTAINER.format("".join(parts))


def attach_story_view(frame: pd.DataFrame) -> pd.DataFrame:
    """Make a notebook show `frame`, rows of `summaries`, with whole summaries, and return it.

    The view is an attribute of this object, so `frame` stays a plain DataFrame and a derived one displays as usual.
    """
    get_frame: Callable[[], Any] = ref(frame)
    object.__setattr__(frame, "_repr_html_", lambda: _render_stories(get_frame()))
    return frame


def _render_source(sentence: Sentence) -> str:
    """Return HTML with the outlet (or else `doc_id`) and date of `sentence`, as a link if its URL is http(s)."""
    label = escape(", ".join(filter(None, (sentence.outlet or sentence.doc_id, sentence.date))))
    return (
        f'<a href="{escape(sentence.url)}">{label}</a>'
        if sentence.url and re.match("(?i)https?://", sentence.url)
        else label
    )


def _render_stories(frame: pd.DataFrame) -> str:
    """Return an HTML table of the first rows of `frame`, without its bulky, empty or uninformative columns."""
    names = [
        name
        for name, column in frame.items()
        if name not in _HIDDEN_COLUMNS
        and column.notna().any()
        and not (name in _HIDDEN_IF_CONSTANT and column.nunique() == 1)
    ]
    cells = frame[names].head(_MAX_ROWS).astype(object).fillna("").map(_format_cell)
    table = cells.to_html(justify="left").replace("<td>", '<td style="text-align: left; vertical-align: top">')
    other_names = ", ".join(str(name) for name in frame.columns if name not in names)
    return _CONTAINER.format(f"{table}<p>{len(cells):,} of {len(frame):,} rows. Not shown: {escape(other_names)}</p>")


def _format_cell(value: Any) -> str:
    """Return `value` as one line of text; only the first elements of a list are included."""
    if getattr(value, "ndim", 0) or isinstance(value, list):
        return ", ".join(map(str, value[:_MAX_LISTED_VALUES])) + ", …" * (len(value) > _MAX_LISTED_VALUES)
    return " ".join(str(value).split())
