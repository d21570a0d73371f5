"""Markup and export artifacts inside the text of an article. `stripping` applies the rules of the other modules."""
