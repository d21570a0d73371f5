import bz2
import gzip
import io
import lzma
import re
import subprocess
import sys
import zipfile
from compression import zstd

import pandas as pd
import pytest

import nutgraf
from file_rows import INPUTS, parse_fixture, parse_rows, select
from nutgraf.errors import InputError
from nutgraf.formats import compression, parsing
from nutgraf.schema.records import infer_outlet

EXPORT_NAMES = sorted(path.name for path in (INPUTS / "exports").iterdir())
FLAT_ROWS = parse_fixture("exports/flat.jsonl")
NAMES_WITHOUT_URLS = ("factiva.html", "factiva_snap.csv", "nexis.txt")
NAMES_WITH_ONE_DATE = (*NAMES_WITHOUT_URLS, "feed.xml")


def read_export(name):
    return (INPUTS / "exports" / name).read_bytes()


def make_zip(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def make_warc_record(block, record_type="response"):
    header = f"WARC/1.0\r\nWARC-Type: {record_type}\r\nWARC-Target-URI: https://a.example/\r\n"
    return f"{header}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def edit_workbook(edit_sheet):
    with zipfile.ZipFile(io.BytesIO(read_export("articles.xlsx"))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return make_zip({name: edit_sheet(data) if "worksheets/" in name else data for name, data in members.items()})


@pytest.mark.parametrize("name", EXPORT_NAMES)
def test_export_has_the_articles_of_the_flat_file(name):
    rows = [row for row in parse_fixture(f"exports/{name}") if "reason" not in row]
    if name == "newsplease":
        rows.sort(key=lambda row: row["url"][-1])
    for row, flat_row in zip(rows, FLAT_ROWS, strict=True):
        assert row["date"] == ("2024-03-04" if name in NAMES_WITH_ONE_DATE else flat_row["date"])
        assert row.get("url") == (None if name in NAMES_WITHOUT_URLS else flat_row["url"])
        assert (row.get("outlet") or infer_outlet(row["url"])) in (flat_row["outlet"], infer_outlet(flat_row["url"]))
        assert row["title"].replace("’s crew", "") == flat_row["title"]
        if name == "newsapi.json" or "<p>" in row["text"]:  # truncated, or with markup as supplied
            assert flat_row["text"][:20] in re.sub("<.*?>", "", row["text"])
        else:
            assert row["text"] == flat_row["text"]


@pytest.mark.parametrize(
    ("name", "cluster_count"),
    [
        *((f"exports/{name}", 2) for name in EXPORT_NAMES),
        *((f"files/{name}", 2) for name in ("space-before-quoted-cell.csv", "rss-feed.xml", "object-keyed-by-id.json")),
        *((f"files/{name}", 2) for name in ("nested-api-response.json", "cluster-per-record.jsonl")),
        ("files/publisher-suffix-in-title.json", 5),
    ],
)
def test_export_is_summarized_as_expected_stories_without_markup(name, cluster_count):
    frame = pd.DataFrame(row for row in parse_fixture(name) if "reason" not in row)
    summaries = nutgraf.summarize_stories(frame, method="lead")
    article_count = 5 if name.startswith("exports") else 6 if "suffix" in name else 4
    assert (len(summaries), summaries["articles"].sum()) == (cluster_count, article_count)
    assert not re.search(r"<\w|&#?\w+;|chars\]|slot 1", " ".join([*summaries["summary"], *summaries["headline"]]))


@pytest.mark.parametrize("name", ["nexis.txt", "factiva.html", "feed.xml", "feed.atom", "guardian.json", "flat.jsonl"])
def test_export_reads_the_same_with_bom_crlf_other_encoding_or_no_suffix(name):
    text, names = read_export(name).decode(), ("title", "date", "outlet", "text")
    expected = select(parse_rows(name, text), *names)
    assert select(parse_rows(name, "\ufeff" + text.replace("\n", "\r\n")), *names) == expected
    assert select(parse_rows(name, text.replace("\n", "\r")), *names) == expected
    assert select(parse_rows(name, text, "utf-16"), *names) == expected
    assert select(parse_rows("download", text), *names) == expected


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_compressed_file_is_read_whole_or_raises_with_its_name(compress, monkeypatch):
    data = compress(read_export("flat.jsonl"))
    assert select(parse_rows("a.jsonl.gz", data + data), "text") == select(FLAT_ROWS, "text") * 2
    with pytest.raises(InputError, match=r"a\.jsonl\.gz is damaged or truncated"):
        parse_rows("a.jsonl.gz", data[:-20])
    monkeypatch.setattr(compression, "MIN_EXPANSION_LIMIT", 1000)
    with pytest.raises(InputError, match=r"a\.jsonl\.gz expands past its limit"):
        parse_rows("a.jsonl.gz", compress(b" " * 1_000_000))


def test_zip_subdirectories_are_clusters_below_the_common_directory():
    members = {"all/dam/a.txt": "One.", "all/fire/b.txt.gz": gzip.compress(b"Two."), "__MACOSX/all/._a.txt": "\0"}
    rows = parse_rows("a.zip", make_zip(members | {"README.md": "Notes."}))
    assert select(rows, "cluster_id", "doc_id", "text") == [("dam", "a", "One."), ("fire", "b", "Two.")]
    assert select(parse_rows("a.zip", make_zip({"all/a.txt": "One."})), "cluster_id") == [None]


def test_zip_rejects_document_that_is_not_read():
    rows = parse_rows("a.zip", make_zip({"a.txt": "One.", "b.pdf": "%PDF", "photo.png": "PNG"}))
    assert select(rows, "source", "text") == [("/in/a.zip!/a.txt", "One."), ("/in/a.zip!/b.pdf", None)]


def test_error_that_quotes_a_damaged_workbook_is_one_line():
    damaged = edit_workbook(lambda sheet: sheet.replace(b"</row>", b"</row>" + b"</row one\n\ntwo>" * 3, 1))
    with pytest.raises(InputError, match=r"\Acannot read /in/a.xlsx as a workbook: .*one +two.*\Z"):
        parse_rows("a.xlsx", damaged)


def test_workbook_reads_typed_cells_of_each_sheet_that_has_a_text_column():
    table = pd.DataFrame({"id": [7], "Date": [pd.Timestamp("2024-02-01 23:00")], "Body": ["One."]})
    with pd.ExcelWriter(stream := io.BytesIO()) as writer:
        pd.DataFrame({"Query": ["dams"]}).to_excel(writer, sheet_name="Notes")
        table.to_excel(writer, sheet_name="March", startrow=2, startcol=1)
    notes, row = parse_rows("a.xlsx", stream.getvalue())
    assert (notes["source"], notes["reason"]) == ("/in/a.xlsx[Notes]", "the sheet has no text column")
    assert select([row], "doc_id", "date", "text", "source") == [("7", "2024-02-01", "One.", "/in/a.xlsx[March]:4")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", make_zip({"b.zip": read_export("articles.zip")}), "inside an archive"),
        ("a.zip", make_zip({"a.txt": " " * 2_000_000}), "expands past"),
        ("a.zip", read_export("articles.zip")[:-30], "as a ZIP archive"),
        (
            "a.xlsx",
            edit_workbook(lambda xml: xml.replace(b"<c ", b'<c r="XFD1048576" ', 1)),
            "more than 30,000,000 cells",
        ),
        ("a.xlsx", make_zip({"a.txt": "One."}), "as a workbook"),
        ("a.docx", make_zip({"word/document.xml": "<a/>"}), "not a Nexis export"),
        ("a.warc", gzip.decompress(read_export("CC-NEWS-1.warc.gz"))[:-30], "record 6 is damaged or truncated"),
        ("a.warc.gz", read_export("CC-NEWS-1.warc.gz")[:-30], "damaged or truncated"),
        ("a.xml", read_export("feed.xml")[:-30], r":\d+: not valid XML"),
        ("a.rss", "<rss>" + "<a>" * 300 + "</a>" * 300 + "</rss>", "not valid XML.*depth"),
        ("a.xml", "<news><story>One.</story><story>Two.</story></news>", "cannot split into articles"),
        ("a.txt", "One.\nDocument HGZ0000020240304ek3400001\nTwo.\nDocument HGZ0000020240304ek3400002\n", "be split"),
        ("a.txt", "One.\nProQuest document ID: 1\nTwo.\nProQuest document ID: 2\n", "cannot split"),
        ("a.html", '<span class="DocPublicationName">Wire</span><p>One.</p>' * 2, "cannot split"),
        ("a.eml", "To: a@a.example\nSubject: Export\nContent-Type: multipart/mixed;\n\nOne.", "cannot split"),
        ("a.zip", make_zip({"a.txt": "Notes.", "b.xlsx": read_export("articles.xlsx")}), "different formats"),
        ("a.rss", b"<rss><item><description>Caf\xe9</description></item></rss>", "not valid utf-8; set `encoding`"),
        ("a.txt", read_export("nexis.txt") + b"\xa9", "not valid utf-8"),
        ("a.json", '[{"text": "' + "a" * 1_000_000 + '"}]', "cannot be split, and is over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_unreadable_file_raises_with_its_name(name, content, message, monkeypatch):
    monkeypatch.setattr(compression, "MIN_EXPANSION_LIMIT", 1_000_000)
    monkeypatch.setattr(parsing, "MAX_DOCUMENT_BYTES", 1_000_000)
    with pytest.raises(InputError, match=f"/in/{name}.*{message}"):
        parse_rows(name, content)


def test_feed_loads_no_external_entity_and_limits_expansion(tmp_path):
    (tmp_path / "private.txt").write_text("Private.")
    body = "<rss><channel><item><description>&e9;</description></item></channel></rss>"
    nested = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    for entities in (f'<!ENTITY e9 SYSTEM "{(tmp_path / "private.txt").as_uri()}">', f'<!ENTITY e0 "ha">{nested}'):
        with pytest.raises(InputError, match="not valid XML"):
            parse_rows("a.xml", f"<!DOCTYPE rss [{entities}]>{body}")


def test_feed_reads_xhtml_content_source_and_declared_encoding():
    feed = """<?xml version="1.0" encoding="ISO-8859-1"?><feed xmlns="http://www.w3.org/2005/Atom"
    xmlns:media="http://search.yahoo.com/mrss/"><entry><media:title>Photo</media:title><title>Café - Wire</title>
    <link rel="self" href="https://a.example/self"/><link href="https://a.example/1"/>
    <source><title>Wire</title></source>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One &amp; two.</p></div></content>
    </entry></feed>"""
    assert select(parse_rows("a.xml", feed.encode("latin-1")), "title", "url", "outlet", "text") == [
        ("Café", "https://a.example/1", "Wire", "<div><p>One &amp; two.</p></div>")
    ]


def test_warc_rejects_responses_that_are_not_pages_and_decodes_by_http_headers():
    text = "Le café du port a rouvert lundi, après deux années de travaux menés par la ville et la région."
    page = gzip.compress(f"<html><body><article><p>{text}</p></article></body></html>".encode("cp1252"))
    blocks = [
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=ISO-8859-1\r\nContent-Encoding: gzip\r\n\r\n" + page,
        b"HTTP/1.1 404 Not Found\r\nContent-Type: text/html\r\n\r\n<html><body><p>No such page.</p></body></html>",
        b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\nPNG",
        b"",
    ]
    rows = parse_rows("a.warc", make_warc_record(b"GET /", "request") + b"".join(map(make_warc_record, blocks)))
    assert select(rows, "text") == [text, None, None, None]
    assert select(rows, "source") == [f"/in/a.warc:{number}" for number in (2, 3, 4, 5)]


def test_nexis_word_file_is_split_after_its_cover_page():
    lines = ["Documents (2)", "1. Dam bursts", "Search Terms: dam"]
    for title, day in (("Dam bursts", 4), ("Mill closes", 5)):
        lines += [title, "Harbour Gazette", f"March {day}, 2024 Monday 9:20 AM GMT", "Copyright 2024 Harbour Gazette"]
        lines += ["Length: 2 words", "Body", "One.", "Two.", "Load-Date: March 9, 2024", "End of Document"]
    body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    xml = f'<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{body}</document>'
    members = {"a.DOCX": make_zip({"word/document.xml": xml}), "Files (2)_doclist.docx": make_zip({})}
    *rows, index_row = parse_rows("a.zip", make_zip(members))
    assert index_row["reason"] and select(rows, "title", "date", "outlet", "text") == [
        ("Dam bursts", "2024-03-04", "Harbour Gazette", "One.\n\nTwo."),
        ("Mill closes", "2024-03-05", "Harbour Gazette", "One.\n\nTwo."),
    ]


def test_nexis_body_ends_only_at_its_footer():
    body = ["One.", "UPDATE: 3 people were hurt.", "Copyright 2024 Wire Photos", "URL: see below.", "Two."]
    footer = ["URL: https://a.example", "SUJET: BARRAGE (90%)", "DATE-CHARGEMENT: 5 mars 2024", "Copyright 2024 Wire"]
    paragraphs = ["1 of 1 DOCUMENT", "<style>p {}</style>Wire", "March 4, 2024", "Dam", "LENGTH: 9", *body, *footer]
    rows = parse_rows("a.html", "<html><body><!-- <DOCFULL> --><p>" + "</p><p>".join(paragraphs))
    assert select(rows, "outlet", "text") == [("Wire", "\n\n".join(body))]


def test_factiva_snapshot_keeps_its_lead_paragraph_in_any_letter_case():
    rows = parse_rows("a.csv", "AN,Snippet,Body\na,One.,More.\nb,Two.,NULL\n")
    assert select(rows, "doc_id", "text") == [("a", "One.\n\nMore."), ("b", "Two.")]
    assert select(parse_rows("a.csv", "an,snippet,body\na,One.,More.\n", text="body"), "text") == ["More."]


def test_guardian_response_with_one_item_is_read():
    content = '{"response": {"status": "ok", "content": {"id": "a", "webTitle": "Dam", "fields": {"body": "One."}}}}'
    assert select(parse_rows("a.json", content), "doc_id", "title", "text") == [("a", "Dam", "One.")]


@pytest.mark.parametrize(
    "content",
    [
        """<html><div class="article enArticle"><table><tr><td class="index">HD</td><td><b class="enHeadline">Dam</b>
        </td></tr><tr><td class="index">PD</td><td>4 March 2024</td></tr><tr><td class="index">SN</td><td>Wire</td></tr>
        <tr><td><p class="articleParagraph">One.</p><p class="articleParagraph">Two.</p></td></tr>
        </table></div></html>""",
        """<?xml version="1.0"?><r><ppsarticle><article><headline><paragraph>Dam</paragraph></headline>
        <leadParagraph><paragraph>One.</paragraph></leadParagraph><publicationDate><date>2024-03-04</date>
        </publicationDate><sourceName>Wire</sourceName><tailParagraphs><paragraph>Two.</paragraph></tailParagraphs>
        </article></ppsarticle></r>""",
        """<r><ppsarticle><headline>Dam</headline><leadParagraph>One.</leadParagraph><tailParagraphs>Two.
        </tailParagraphs><publicationDate>2024-03-04</publicationDate><sourceName>Wire</sourceName></ppsarticle></r>""",
    ],
    ids=["field codes", "xml", "xml without paragraphs"],
)
def test_factiva_export_is_read_in_other_layouts(content):
    rows = parse_rows("export", content)
    assert select(rows, "title", "date", "outlet", "text") == [("Dam", "2024-03-04", "Wire", "One.\n\nTwo.")]


def test_html_extraction_prints_no_warning_on_import():
    code = "from nutgraf.formats.markup import extract_article; extract_article('<html></html>')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""
