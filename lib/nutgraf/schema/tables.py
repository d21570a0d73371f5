"""The schemas, as Spark DDL, of the rows that executor functions return. Results bind to them by column name."""

FORMAT_VERSION = 2  # of the output tables and run.json. Version 2 only adds columns to version 1.
RUN_FILE = "run.json"
# What a spreadsheet would evaluate. Leading apostrophes match too, so that escaping is always reversible.
CSV_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"

SENTENCE = "struct<doc_id string, start int, end int, text string, date string, outlet string, url string>"
SUMMARY = (
    "method string, status string, message string, summary string, words int, headline string, articles int, "
    "first_date string, last_date string, objective double, optimal boolean, "
    f"sentences array<{SENTENCE}>, language string, outlets array<string>, keywords array<string>, relevance double"
)
# The `summaries` table of `update`. `change` is "new" or "updated"; `update_summary` is "" if nothing is new.
UPDATE_SUMMARY = (
    f"{SUMMARY}, change string, new_articles int, update_summary string, update_sentences array<{SENTENCE}>, "
    "merged_ids array<string>"
)
RECORD = (
    "status string, reason string, note string, source string, "
    "doc_id string, title string, date string, url string, outlet string, record string"
)
CLUSTER_SCORES = (
    "unscored string, rules string, "
    "scores array<struct<method: string, metric: string, recall: double, precision: double, f1: double>>"
)
REPORT_ENTRY = f"cluster_id string, rank array<double>, header string, story_bytes int, story string, {CLUSTER_SCORES}"
# One table holds every result of a task, so that the task commits atomically. A row fills one of the structs.
TASK_RESULT = (
    f"shard int, cluster_id string, summary struct<{SUMMARY}>, record struct<{RECORD}>, entry struct<{REPORT_ENTRY}>"
)
# `update` adds the story as the next state stores it, and the fingerprints of its new articles.
UPDATE_RESULT = TASK_RESULT.replace(SUMMARY, UPDATE_SUMMARY) + (
    ", story struct<created long, first_date string, last_day int, content binary, fingerprints array<long>>"
)
REJECTED_COLUMNS = ("source", "reason", "record", "cluster_id", "doc_id")
