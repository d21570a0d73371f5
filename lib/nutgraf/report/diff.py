"""The diff between a source sentence and its trimmed version in a summary."""

import re
from difflib import SequenceMatcher
from itertools import groupby

# A word of an alphabet or any other single character, with its trailing whitespace.
_TOKEN = re.compile(r"(?:[^\W\u2e80-\U0010ffff]+|\S)\s*")


def diff_sentence(original: str, trimmed: str) -> list[tuple[str, bool]]:
    """Split `original` into consecutive (text, is_kept) segments, where `is_kept` means that `trimmed` has the text.

    Differences of case and whitespace are ignored.
    """
    if original == trimmed:
        return [(original, True)]
    tokens = _TOKEN.findall(original)
    original_keys, trimmed_keys = (
        [token.strip().lower() for token in side] for side in (tokens, _TOKEN.findall(trimmed))
    )
    blocks = SequenceMatcher(None, original_keys, trimmed_keys, autojunk=False).get_matching_blocks()
    kept_indices = {index for block in blocks for index in range(block.a, block.a + block.size)}
    runs = groupby(range(len(tokens)), key=kept_indices.__contains__)
    return [("".join(tokens[index] for index in run), is_kept) for is_kept, run in runs]
