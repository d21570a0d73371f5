"""Every option, declared once with its type, range, default and help text. The command-line flags derive from these."""

from nutgraf.settings.declaration import apply_overrides, bounded
from nutgraf.settings.summary import MAX_WORDS, Settings

__all__ = ["MAX_WORDS", "Settings", "apply_overrides", "bounded"]
