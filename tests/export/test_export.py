"""Each export, parsed back by an independent reader."""

import csv
import json
import shutil
from datetime import datetime
from pathlib import Path

import lxml.html
import openpyxl
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pyarrow import parquet

from nutgraf.cli import main
from nutgraf.export import EXPORT_FORMATS, markdown, workbook
from nutgraf.export.edition import CitedSentence, Edition, Story
from nutgraf.schema.arrow_types import parse_schema
from nutgraf.schema.tables import RECORD, SENTENCE, UPDATE_SUMMARY

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "format_version_1"
MARKDOWN = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
MARKDOWN.validateLink = lambda url: True  # as a renderer with no protection of its own
URL = "https://example.org/a?b=1&copy;=2"
SPECIAL_TEXTS = [
    '=HYPERLINK("https://example.org","x")',
    "{=1+1}",
    "+1",
    "- @SUM(A1)",
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    "<r><t>rich</t></r>",
    "[x](javascript:alert(1)) ![y](z) <javascript:alert(1)>",
    "javascript:alert(1)",
    "1. *a* _b_ `c` ~~d~~ | e &amp; \\ {{ 7 * 7 }} #",
    "007",
    "云河 “é”",
]
_COLUMNS = {
    "summaries": f"cluster_id string, {UPDATE_SUMMARY}",
    "sources": f"cluster_id string, duplicate boolean, {RECORD}",
    "timelines": f"cluster_id string, date string, summary string, sentences array<{SENTENCE}>, articles int",
}


def make_sentence(text, url=URL, outlet="Coastwire"):
    return {"doc_id": "d", "start": 0, "end": 1, "text": text, "date": "2025-03-11", "outlet": outlet, "url": url}


def make_summary(cluster_id, **columns):
    defaults = {"method": "lead", "status": "ok", "headline": cluster_id, "articles": 1, "outlets": ["Coastwire"]}
    dates = {"first_date": "2025-03-11", "last_date": "2025-03-14"}
    return {"cluster_id": cluster_id, "sentences": [make_sentence("It rained.")]} | defaults | dates | columns


@pytest.fixture
def export_tables(tmp_path):
    def export_tables(suffix, *flags, job="summarize", **tables):
        """Write an output directory with the rows of `tables`, export it with `flags`, and return the file."""
        for name, rows in tables.items():
            (tmp_path / "output" / name).mkdir(parents=True, exist_ok=True)
            table = pa.Table.from_pylist(rows, parse_schema(_COLUMNS[name]))
            parquet.write_table(table, tmp_path / "output" / name / "part-0.parquet")
        run = {"format_version": 2, "job": job, "format": "parquet", "started": "2025-03-15T06:00:00+00:00"}
        run |= {"settings": {"methods": ["lead", "mmr"]}, "inputs": [], "files": list(tables)}
        (tmp_path / "output" / "run.json").write_text(json.dumps(run))
        assert main(["export", str(tmp_path / "output"), str(tmp_path / f"export{suffix}"), *flags]) == 0
        return tmp_path / f"export{suffix}"

    return export_tables


def read_document(file):
    """Return the element tree of an HTML or Markdown `file`."""
    text = file.read_text(encoding="utf-8")
    return lxml.html.document_fromstring(MARKDOWN.render(text) if file.suffix == ".md" else text).body


def read_rows(file, sheet_index=0):
    """Return the rows of a CSV `file`, or of one sheet of a workbook, as dictionaries."""
    if file.suffix == ".csv":
        with file.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))
    header, *rows = openpyxl.load_workbook(file).worksheets[sheet_index].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def get_texts(tree, path):
    return [" ".join(element.text_content().split()) for element in tree.xpath(path)]


def read_headlines(file):
    if file.suffix in (".csv", ".xlsx"):
        return [row["headline"] for row in read_rows(file)]
    headlines = get_texts(read_document(file), "//h2")
    return [headline.partition(". ")[2] for headline in headlines] if file.suffix == ".md" else headlines


@pytest.mark.parametrize("suffix", EXPORT_FORMATS)
def test_stories_are_ranked_by_outlets_then_articles_then_recency(export_tables, suffix, capsys):
    summaries = [
        make_summary("undated", first_date=None, last_date=None),
        make_summary("older"),
        make_summary("recent", last_date="2025-03-15"),
        make_summary("large", articles=9),
        make_summary("wide", articles=2, outlets=["A", "B"]),
        make_summary("failed", status="failed", sentences=[]),
    ]
    assert read_headlines(export_tables(suffix, summaries=summaries)) == ["wide", "large", "recent", "older", "undated"]
    assert "Left out: 1 story with no summary" in capsys.readouterr().out
    assert read_headlines(export_tables(suffix, "--top", "2", summaries=summaries)) == ["wide", "large"]


def test_query_ranks_by_relevance_and_first_successful_method_is_used(export_tables):
    summaries = [
        make_summary("a", method="mmr", headline="a by mmr", relevance=0.0, articles=9),
        make_summary("a", headline="a by lead", relevance=0.0, articles=9),
        make_summary("b", status="failed"),
        make_summary("b", method="mmr", headline="b by mmr", relevance=0.4),
    ]
    file = export_tables(".md", summaries=summaries)
    assert read_headlines(file) == ["b by mmr", "a by lead"]
    assert get_texts(read_document(file), "//em")[1] == "11–14 Mar 2025 · 9 articles · Does not match the query"


def list_special_summaries():
    """Return one story for each of SPECIAL_TEXTS, in rank order, with that text in every field."""
    urls = ["javascript:alert(1)", 'https://example.org/a b")<x>']
    return [
        make_summary(text, articles=99 - index, outlets=[text], sentences=[make_sentence(text, u, text) for u in urls])
        for index, text in enumerate(SPECIAL_TEXTS)
    ]


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_document_keeps_special_text_as_text(export_tables, suffix):
    file = export_tables(suffix, summaries=list_special_summaries())
    tree = read_document(file)
    assert read_headlines(file) == SPECIAL_TEXTS
    template = "{0} ({0}, 11 Mar 2025)" if suffix == ".md" else "{0} {0}, 11 Mar 2025"
    assert get_texts(tree, "//*[a]") == [template.format(text) for text in SPECIAL_TEXTS]
    assert tree.xpath("//@href") == ["https://example.org/a%20b%22%29%3Cx%3E"] * len(SPECIAL_TEXTS)
    assert not tree.xpath("//script | //img | //code | //s | //ol | //li//ul | //style | //link")


@given(st.text(" ab1.)-+=>#*_`~[](!)<&;\\|${}:/").map(lambda text: " ".join(text.split())).filter(bool))
@example("1986. A year")
def test_markdown_renders_any_text_as_itself(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "any.md"
    story = Story("c", text, None, None, 1, [text], [CitedSentence(text, "d", None, text, URL)])
    markdown.write_edition(Edition("summarize", "2025-03-15", [story], 1), file)
    tree = read_document(file)
    assert get_texts(tree, "//h2 | //li | //p[last()]") == [f"1. {text}", f"{text} ({text})", f"Covered by {text}"]
    assert tree.xpath("//@href") == [URL]


def test_csv_keeps_special_text_as_text(export_tables):
    rows = read_rows(export_tables(".csv", summaries=list_special_summaries()))
    expected = [f"'{text}" if text[0] in "=+-" else text for text in SPECIAL_TEXTS]
    for column in ("headline", "outlets", "cluster_id"):
        assert [row[column] for row in rows] == expected
    assert [row["summary"].partition("\n")[0] for row in rows] == expected
    assert {row["links"] for row in rows} == {"\nhttps://example.org/a%20b%22%29%3Cx%3E"}


def test_workbook_keeps_special_text_as_text(export_tables):
    file = export_tables(".xlsx", summaries=list_special_summaries())
    assert read_headlines(file) == [row["sentence"] for row in read_rows(file, 1)][::2] == SPECIAL_TEXTS
    cells = [cell for sheet in openpyxl.load_workbook(file) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n", "d"}
    links = [cell.hyperlink.target for cell in cells if cell.hyperlink]
    assert links == ["https://example.org/a%20b%22%29%3Cx%3E"] * len(SPECIAL_TEXTS)


def test_workbook_has_typed_cells_and_respects_excel_limits(export_tables, monkeypatch, capsys):
    monkeypatch.setattr(workbook, "MAX_LINKS_PER_SHEET", 2)
    long_url = "https://example.org/" + "u" * 3000
    sentences = [make_sentence("It rained."), make_sentence("x" * 40_000), make_sentence("It stopped.", long_url)]
    file = export_tables(".xlsx", summaries=[make_summary("a", sentences=sentences)])
    (row,) = read_rows(file)
    assert (row["rank"], row["articles"], row["last_date"]) == (1, 1, datetime(2025, 3, 14))
    assert (len(row["summary"]), row["summary"][-1]) == (32_767, "…")
    assert [row["link"] for index in (1, 2) for row in read_rows(file, index)] == [URL, URL, long_url]
    monkeypatch.setattr(workbook, "MAX_ROWS", 0)
    assert main(["export", str(file.parent / "output"), str(file)]) == 2
    assert "past Excel's limit" in capsys.readouterr().err
    assert read_headlines(file) == ["a"]  # the earlier file is intact


@pytest.mark.parametrize("suffix", EXPORT_FORMATS)
def test_update_export_has_what_is_new(export_tables, suffix):
    update = {"change": "updated", "new_articles": 2, "update_sentences": [make_sentence("It cleared.", URL + "3")]}
    summaries = [make_summary("a", articles=5, **update), make_summary("b", change="new", new_articles=1)]
    file = export_tables(suffix, job="update", summaries=summaries)
    if suffix in (".md", ".html"):
        assert get_texts(read_document(file), "//h3") == ["What is new", "The story so far"]
        assert read_document(file).xpath("//@href") == [URL + "3", URL, URL]
        assert "Updated · 11–14 Mar 2025 · 5 articles, 2 new" in read_document(file).text_content()
    else:
        actual = [(row["change"], int(row["new_articles"]), row["update_summary"] or "") for row in read_rows(file)]
        assert actual == [("updated", 2, "It cleared."), ("new", 1, "")]


@pytest.mark.parametrize("suffix", EXPORT_FORMATS)
def test_timeline_export_has_dates_in_order(export_tables, suffix):
    keys = [("a", "2025-01-01"), ("b", "2025-03-02"), ("b", "2025-03-01")]
    timelines = [{"cluster_id": c, "date": day, "articles": 1, "sentences": [make_sentence(day)]} for c, day in keys]
    sources = [{"cluster_id": c, "doc_id": day, "outlet": day, "duplicate": False} for c, day in keys]
    file = export_tables(suffix, job="timeline", timelines=timelines, sources=sources)
    if suffix in (".md", ".html"):
        assert read_headlines(file) == ["b", "a"]
        assert get_texts(read_document(file), "//h3") == ["1 Mar 2025", "2 Mar 2025", "1 Jan 2025"]
    else:
        assert [(row["cluster_id"], str(row["date"])[:10]) for row in read_rows(file)] == keys[::-1]


@pytest.mark.parametrize("name", ["summarize", "summarize-csv", "summarize-jsonl"])
def test_format_version_1_gets_outlets_and_links_from_sources(name, tmp_path):
    assert main(["export", str(VERSION_1 / name), str(tmp_path / "new" / "export.CSV")]) == 0
    rows = read_rows((tmp_path / "new" / "export.CSV").rename(tmp_path / "export.csv"))
    assert len(rows) == 5
    assert (rows[0]["cluster_id"], rows[0]["articles"], rows[0]["outlets"]) == ("bridge-strike", "5", "example.org")
    assert rows[0]["summary"].startswith("A cargo ship lost power")
    assert rows[0]["links"].startswith("https://example.org/coastwire/2025/03/11/bridge-strike\n")
    assert rows[0]["links"].count("\n") == rows[0]["summary"].count("\n")


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["output", "export.pdf"], "must end in one of .md, .html, .xlsx, .csv"),
        (["output", "export.md", "--top", "0"], "top must be at least 1"),
        (["output", "output/report.html"], "is part of the result"),
        (["output", "output/summaries/part-9.csv"], "is part of the result"),
        (["output", "articles.csv"], "is part of the input"),
        (["output", "s3a://bucket/export.md"], "must be a local path"),
        (["missing", "export.md"], "there is no missing/run.json"),
        ([str(VERSION_1 / "stories"), "export.md"], "has no summaries table"),
    ],
)
def test_export_refuses_invalid_arguments(arguments, expected_error, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_file = shutil.copytree(VERSION_1 / "summarize-csv", tmp_path / "output") / "run.json"
    run_file.write_text(run_file.read_text().replace("articles.jsonl", "articles.csv"))
    (tmp_path / "articles.csv").write_text("text")
    files = sorted(tmp_path.rglob("*"))
    assert main(["export", *arguments]) == 2
    assert expected_error in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == files


def test_manual_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(VERSION_1 / "summarize", "out")
    manual = (Path(__file__).parents[2] / "docs" / "report.md").read_text(encoding="utf-8")
    commands = [line.split()[1:] for line in manual.splitlines() if line.startswith("./spark-submit.sh")]
    assert [main(command) for command in commands] == [0] * 4
    assert [len(read_headlines(Path(command[2]))) for command in commands] == [3, 5, 5, 5]
