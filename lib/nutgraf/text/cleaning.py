"""Removal of hard wraps and control characters. Blanking preserves character offsets."""

import re

# Control characters, invisible spaces and lone surrogates are translated to a space.
BLANKS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x200B, 0xFEFF, *range(0xD800, 0xE000)], " ")


def blank_colour_codes(text: str) -> str:
    """Return `text` with each ANSI colour code replaced by the same number of spaces."""
    return re.sub("\x1b\\[[0-9;]*m", lambda code: " " * len(code[0]), text) if "\x1b" in text else text


def collapse_whitespace(text: str) -> str:
    """Return `text`, stripped, with each run of whitespace and control characters replaced by one space."""
    return " ".join((text if text.isprintable() else text.translate(BLANKS)).split())
