"""The registry of input formats. `--help` imports it, so a parser imports any slow library inside its function."""

from nutgraf.formats import (
    archives,
    csv_records,
    documents,
    factiva,
    feeds,
    json_records,
    nexis,
    parquet_records,
    spreadsheets,
    warc,
)
from nutgraf.formats.parsing import InputFormat, get_suffix

# In the order in which `matches_head` is tried.
INPUT_FORMATS = {
    input_format.name: input_format
    for input_format in (
        InputFormat(
            "parquet", (".parquet", ".parq", ".pq"), parquet_records.parse_parquet, parquet_records.matches_head
        ),
        InputFormat("xlsx", (".xlsx", ".xlsm"), spreadsheets.parse_workbook, spreadsheets.matches_head),
        InputFormat("zip", (".zip",), archives.parse_zip, archives.matches_head),
        InputFormat("warc", (".warc", ".wet"), warc.parse_warc, warc.matches_head),
        InputFormat("feed", (".rss", ".atom", ".rdf"), feeds.parse_feed, feeds.matches_head),
        InputFormat("nexis", (".docx",), nexis.parse_nexis),
        InputFormat("factiva", (), factiva.parse_factiva),
        InputFormat("json", (".jsonl", ".ndjson", ".json"), json_records.parse_json, json_records.matches_head),
        InputFormat("csv", (".csv", ".tsv", ".tab"), csv_records.parse_csv, csv_records.matches_head),
        InputFormat("text", documents.TEXT_SUFFIXES, documents.parse_document),
    )
}


def find_format(path: str) -> InputFormat | None:
    """Return the format that is registered for the suffix of `path`, ignoring case and compression, or None."""
    suffix = get_suffix(path)
    return next((input_format for input_format in INPUT_FORMATS.values() if suffix in input_format.suffixes), None)
