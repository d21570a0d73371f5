"""The headline of a summary: a cleaned title, or a sentence compressed by deletion."""
