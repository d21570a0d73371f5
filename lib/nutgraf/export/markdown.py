"""Markdown (CommonMark), with one list item for each sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from nutgraf.export.edition import CitedSentence, Edition, Story

_CHARACTER_REFERENCE = re.compile(r"&(?=#?\w+;)")
# Inline markup, a pair of dollar signs, which some renderers read as mathematics, and the start of a block.
_MARKUP = re.compile(r"[\\`*_\[\]#|~{]|\$(?=.*\$)|^[-+>]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")


def write_edition(edition: Edition, file: Path) -> None:
    """Write `edition` to `file` as Markdown."""
    with file.open("w", encoding="utf-8") as stream:
        stream.write(f"# {edition.format_title()}\n\n{edition.format_byline()}\n")
        for rank, story in enumerate(edition.stories, 1):
            stream.writelines(f"\n{block}\n" for block in _generate_blocks(rank, story))


def _generate_blocks(rank: int, story: Story) -> Iterator[str]:
    """Yield the headings, paragraphs and lists of `story`, whose position in the edition is `rank`."""
    yield f"## {rank}. {_escape_text(story.headline)}"
    yield f"*{story.format_facts()}*"
    for title, sentences in story.list_sections():
        if title:
            yield f"### {title}"
        if sentences:
            yield "\n".join(map(_format_sentence, sentences))
    if story.outlets:
        yield f"Covered by {_escape_text(story.format_outlets())}"


def _format_sentence(sentence: CitedSentence) -> str:
    """Return `sentence` as a Markdown list item with its citation, which is a link if it has a URL."""
    citation = _escape_text(sentence.format_citation())
    if sentence.url:
        citation = f"[{citation}]({_CHARACTER_REFERENCE.sub('&amp;', sentence.url)})"
    return f"- {_escape_text(sentence.text)} ({citation})"


def _escape_text(text: str) -> str:
    """Return `text` on one line, escaped so that it renders as itself."""
    text = _MARKUP.sub(r"\\\g<0>", _CHARACTER_REFERENCE.sub("&amp;", " ".join(text.split())))
    return _LIST_NUMBER.sub(r"\1\\", text).replace("<", "&lt;")
