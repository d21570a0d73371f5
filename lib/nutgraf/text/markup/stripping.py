"""Removal of markup from an article's text, with offsets that still index the text as supplied."""

from itertools import chain
from typing import NamedTuple

from nutgraf.text.markup import export_artifacts, html_syntax, line_cues, markdown_syntax
from nutgraf.text.markup.edits import EditedText, EditFinder

_CHARACTER_CLASSES = line_cues.build_character_classes(f"#>1{markdown_syntax.BULLETS}")
# A rule runs only on text that has its cue character, which is found many times faster than any pattern.
_RULES_BY_CUE: tuple[tuple[str, EditFinder], ...] = (
    ("]", export_artifacts.find_truncation_marker),
    ("\\", export_artifacts.find_escaped_line_breaks),
    ("_", export_artifacts.find_line_break_placeholders),
    ("<", html_syntax.find_tags),
    ("&", html_syntax.find_character_references),
    ("\xad", export_artifacts.find_soft_hyphens),
    ("]", markdown_syntax.find_links),
    ("*", markdown_syntax.find_asterisk_emphasis),
    ("_", markdown_syntax.find_underscore_emphasis),
)
_RULES_BY_LINE_CUE: dict[int, EditFinder] = {
    line_cues.LINE_MARKER: markdown_syntax.find_line_markers,
    line_cues.FINAL_HYPHEN: export_artifacts.find_broken_words,
    line_cues.CASE_CHANGE: export_artifacts.find_joined_headings,
}


class PlainText(NamedTuple):
    """Text without markup. `revisions` are the steps that led to it from the source, if any."""

    text: str
    revisions: tuple[EditedText, ...] = ()

    def get_source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the span of the source, markup included, that produced the non-empty `text[start:end]`."""
        for revision in reversed(self.revisions):
            start, end = revision.get_source_span(start, end)
        return start, end


def strip_markup(source: str) -> PlainText:
    """Return `source` without HTML, Markdown, truncation markers and the other artifacts of an export."""
    plain = PlainText(source)
    for cue, find_edits in _RULES_BY_CUE:
        if cue in plain.text:
            plain = _apply_rule(plain, find_edits)
    if present_cues := line_cues.find_line_cues(plain.text, _CHARACTER_CLASSES):
        for line_cue, find_edits in _RULES_BY_LINE_CUE.items():
            if line_cue & present_cues:
                plain = _apply_rule(plain, find_edits)
    return plain


def _apply_rule(plain: PlainText, find_edits: EditFinder) -> PlainText:
    """Return `plain` with the edits that `find_edits` yields for its text."""
    edits = iter(find_edits(plain.text))
    if (first_edit := next(edits, None)) is None:
        return plain
    revision = EditedText(plain.text, chain([first_edit], edits))
    return PlainText(revision.text, (*plain.revisions, revision))
