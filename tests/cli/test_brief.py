import pandas as pd
import pytest

import nutgraf
from nutgraf.cli import main

TEXT = "The café by the dam flooded during the storm, police said.\r\n\r\nNobody in Marlbeck was hurt by the water."


@pytest.mark.parametrize(
    ("encoding", "flags"), [("utf-8", []), ("utf-8-sig", []), ("cp1252", ["--encoding", "cp1252"])]
)
def test_brief_output_matches_python_api(encoding, flags, tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes(TEXT.encode(encoding))
    assert main(["brief", str(tmp_path / "a.txt"), *flags]) == 0
    assert capsys.readouterr().out == nutgraf.summarize([TEXT]).text + "\n"


def test_brief_prints_doc_id_and_offsets_with_sources_flag(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text('{"id": 7, "text": "  Dams burst."}\r{"id": 8, "text": ""}\n\n')
    assert main(["brief", str(tmp_path / "a.jsonl"), "--sources"]) == 0
    assert capsys.readouterr().out == "Dams burst.  [7 2:13]\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", TEXT.encode("cp1252"), "--encoding"),
        ("a.txt", b"D\0a\0m\0s\0", "--encoding"),
        ("a.txt", b"", "no text"),
        ("a.jsonl", b'{"text": "Dams burst."}\n{', "a.jsonl:2"),
        ("a.csv", b"id,text\n1,Dams, mills.", "more cells"),
        ("a.parquet", b"not Parquet", "cannot read"),
        ("a.jsonl.gz", b"\x1f\x8b\x08", "truncated"),
        ("a.jsonl", b'{"story": "Dams burst."}', "--column text=NAME"),
        ("a.txt", None, "cannot read"),
    ],
)
def test_brief_prints_one_line_error_when_file_is_invalid(name, content, message, tmp_path, capsys):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert main(["brief", str(tmp_path / name)]) == 2
    out, errors = capsys.readouterr()
    assert not out and message in errors and errors.count("\n") == 1


@pytest.mark.parametrize(
    ("suffix", "options"), [("csv", {"sep": ";"}), ("json", {"orient": "records", "indent": 2}), ("parquet", {})]
)
def test_brief_reads_records_of_each_table_format(suffix, options, tmp_path, capsys):
    path = tmp_path / f"a.{suffix}"
    getattr(pd.DataFrame({"id": [7], "Body": ["Dams burst."]}), f"to_{suffix}")(path, **options)
    assert main(["brief", str(path), "--sources"]) == 0
    assert capsys.readouterr().out == "Dams burst.  [7 0:11]\n"


def test_brief_reads_json_line_that_is_a_string(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text('"Dams burst."\n{"text": "Dams burst."}\n')
    assert main(["brief", str(tmp_path / "a.jsonl"), "--sources"]) == 0
    assert capsys.readouterr().out == "Dams burst.  [0 0:11]\n"
