"""The exceptions that nutgraf raises.

A message names a setting in backticks, as in `date_order`. The command line shows it as the flag.
"""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Invalid settings or unusable input. The message is one line: what was wrong, where, and what to do."""

    def __init__(self, message: str) -> None:
        """Join the lines of `message`, which may quote a library's error or the input."""
        super().__init__(" ".join(message.splitlines()))


class JobError(OSError):
    """A failure of the system that runs a job, not of its input. The message is one line."""


def make_unknown_name_error(kind: str, name: str, known_names: Iterable[str]) -> InputError:
    """Return the error for a `name` of some `kind`, suggesting the closest of `known_names` or else listing them."""
    names = list(known_names)
    matches = get_close_matches(name.lower(), names, n=1)
    advice = f"did you mean {matches[0]!r}?" if matches else f"choose from: {', '.join(names) or '(there are none)'}"
    return InputError(f"unknown {kind} {name!r}; {advice}")
