"""The parsing time of each input format on one core, and the memory that a large WARC file takes."""

import csv
import gzip
import io
import json
import resource
import time
import zipfile
from collections.abc import Callable
from compression import zstd
from concurrent.futures import ProcessPoolExecutor
from html import escape
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import inputs
from nutgraf.cli import terminal
from nutgraf.formats.parsing import ParseContext
from nutgraf.tasks.reading import FileReader

ARTICLE_COUNT = 5000
WARC_ARTICLE_COUNT = 200
LARGE_WARC_BYTES = 1_000_000_000
_COLUMNS = ("doc_id", "title", "date", "text")
# Stands for a news page's scripts and navigation, which are most of its size.
_PAGE_HEADER = f"<script>{'var setting = 1; ' * 5000}</script><nav>{'<a href="/section">Section</a>' * 200}</nav>"


def benchmark_formats(corpora: Path, article_count: int = ARTICLE_COUNT) -> None:
    """Print the parsing speed of `article_count` articles from `corpora` in each format."""
    rows, results = _load_rows(corpora, article_count), []
    with TemporaryDirectory() as directory:
        for name, encode in _ENCODERS.items():
            selected_rows = rows[:WARC_ARTICLE_COUNT] if "warc" in name else rows
            (path := Path(directory, name)).write_bytes(encode(selected_rows[:2]))
            _read_file(path)  # imports the format's library
            path.write_bytes(encode(selected_rows))
            used_count, seconds, _ = _read_file(path)
            results.append([name, len(selected_rows), used_count, f"{used_count / seconds:.0f}"])
    terminal.print_table(["file", "articles", "read", "articles per CPU second"], results)


def benchmark_large_warc(corpora: Path, byte_count: int = LARGE_WARC_BYTES) -> None:
    """Print the time and peak memory of a process that reads `byte_count` bytes of WARC, and a hundredth of that."""
    rows, results = _load_rows(corpora, ARTICLE_COUNT), []
    for size in (byte_count // 100, byte_count):
        with TemporaryDirectory() as directory, ProcessPoolExecutor(1, get_context("forkserver")) as pool:
            with (path := Path(directory, "a.warc")).open("wb") as file:
                for row in cycle(rows):
                    if file.tell() >= size:
                        break
                    file.write(_encode_warc_record(row))
            used_count, seconds, megabytes = pool.submit(_read_file, path).result()
        results.append([size // 10**6, used_count, f"{seconds:.1f}", megabytes])
    terminal.print_table(["WARC MB", "articles", "CPU seconds", "peak MB"], results)


def _load_rows(corpora: Path, article_count: int) -> inputs.Rows:
    rows = islice(cycle(inputs.read_table(corpora, "tac2009")), article_count)
    return [{name: row.get(name) or "" for name in _COLUMNS} for row in rows]


def _read_file(path: Path) -> tuple[int, float, int]:
    """Return the count of usable articles in the file `path`, the CPU seconds, and this process's peak memory in MB."""
    start_time = time.process_time()
    rows = FileReader(ParseContext(str(path))).read_local_files([(str(path),)])
    used_count = sum("reason" not in row for row in rows)
    return used_count, time.process_time() - start_time, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def _format_paragraphs(row: dict[str, Any], attributes: str = "") -> str:
    return "".join(f"<p{attributes}>{escape(line)}</p>" for line in row["text"].split("\n") if line)


def _encode_json_lines(rows: inputs.Rows) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def _encode_csv(rows: inputs.Rows) -> bytes:
    csv.writer(text := io.StringIO()).writerows([_COLUMNS, *(row.values() for row in rows)])
    return text.getvalue().encode()


def _encode_zip(rows: inputs.Rows) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for index, row in enumerate(rows):
            archive.writestr(f"{index}.txt", row["text"])
    return stream.getvalue()


def _encode_workbook(rows: inputs.Rows) -> bytes:
    import pandas as pd

    pd.DataFrame(rows).to_excel(stream := io.BytesIO(), index=False, engine="xlsxwriter")
    return stream.getvalue()


def _encode_feed(rows: inputs.Rows) -> bytes:
    items = (
        f"<item><title>{escape(row['title'])}</title>"
        f"<description>{escape(_format_paragraphs(row))}</description></item>"
        for row in rows
    )
    return f"<rss><channel>{''.join(items)}</channel></rss>".encode()


def _encode_nexis(rows: inputs.Rows) -> bytes:
    return "".join(
        f"\n{number} of {len(rows)} DOCUMENTS\n\nWire\n\nMarch 4, 2024\n\n"
        f"{row['title']}\n\nLENGTH: 1\n\n{row['text']}\n"
        for number, row in enumerate(rows, 1)
    ).encode()


def _encode_factiva(rows: inputs.Rows) -> bytes:
    bodies = (_format_paragraphs(row, ' class="articleParagraph"') for row in rows)
    return "".join(f'<div class="article enArticle"><div>4 March 2024</div>{body}</div>' for body in bodies).encode()


def _encode_warc_record(row: dict[str, Any]) -> bytes:
    page = f"<html><body>{_PAGE_HEADER}<article><h1>{escape(row['title'])}</h1>{_format_paragraphs(row)}</article>"
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{page}</body></html>".encode()
    header = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://a.example/\r\nContent-Length: {len(block)}"
    return f"{header}\r\n\r\n".encode() + block + b"\r\n\r\n"


_ENCODERS: dict[str, Callable[[inputs.Rows], bytes]] = {
    "a.jsonl": _encode_json_lines,
    "a.jsonl.gz": lambda rows: gzip.compress(_encode_json_lines(rows), 1),
    "a.jsonl.zst": lambda rows: zstd.compress(_encode_json_lines(rows)),
    "nested.json": lambda rows: json.dumps({"hits": {"hits": [{"_source": row} for row in rows]}}).encode(),
    "a.csv": _encode_csv,
    "a.xlsx": _encode_workbook,
    "texts.zip": _encode_zip,
    "a.rss": _encode_feed,
    "nexis.txt": _encode_nexis,
    "factiva.html": _encode_factiva,
    "a.warc.gz": lambda rows: b"".join(gzip.compress(_encode_warc_record(row), 1) for row in rows),
}
