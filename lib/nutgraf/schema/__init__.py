"""Record types, table schemas, column aliases, dates and language codes."""
