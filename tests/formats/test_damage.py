"""After damage at one position, each other record is read unchanged or rejected, or the error names the position."""

import csv
import io
import json
import random
import re

import pytest

from file_rows import parse_rows
from nutgraf.errors import InputError

WORDS = ["dam", "burst,", '"no"', "café", "said.\n", "12", "{a}", "[b]", "C:\\", "x;y"]
PADDING = "word " * 60_000  # puts all the damage more than 256 kB into the file


def format_csv(records):
    text = io.StringIO()
    csv.writer(text).writerows([("id", "text", "title"), *(record.values() for record in records)])
    return text.getvalue()


FORMATTERS = {
    "a.csv": format_csv,
    "a.jsonl": lambda records: "".join(json.dumps(record) + "\n" for record in records),
    "a.json": lambda records: json.dumps(records, indent=1),
    "wrapped.json": lambda records: json.dumps({"articles": records}),
}


def damage_text(text, generator):
    """Return `text` truncated, or with one character deleted, inserted or replaced, and whether it was truncated."""
    index = generator.randrange(text.index("doc-1-"), len(text))
    character, kind = generator.choice('""""",,\n\\{}[]:'), generator.randrange(7)
    tails = ["", text[index + 1 :], character + text[index:], character + text[index + 1 :]]
    return text[:index] + tails[(kind + 1) // 2], kind == 0


@pytest.mark.parametrize("name", FORMATTERS)
def test_damaged_file_loses_no_other_record_silently(name):
    generator, statuses = random.Random(0), set()
    for _ in range(100):
        texts = [PADDING] + [f"Text {' '.join(generator.choices(WORDS, k=6))} end" for _ in range(8)]
        records = [{"id": f"doc-{i}-", "text": text, "title": f"T{i}"} for i, text in enumerate(texts)]
        content, is_truncated = damage_text(FORMATTERS[name](records), generator)
        try:
            rows = parse_rows(name, content)
        except InputError as error:
            assert re.match(rf"/in/{name}(:\d+: |: .* line \d+)", str(error))
            statuses.add("error")
            continue
        used = [{"id": r.get("doc_id"), "text": r["text"], "title": r.get("title")} for r in rows if "reason" not in r]
        rejected_text = "".join(row["record"] for row in rows if "reason" in row)
        expected = [record for record in records if not is_truncated or record["id"] in content]
        lost = [record for record in expected if record not in used and record["id"] not in rejected_text]
        altered = [record for record in used if record not in records]
        # The damaged record itself may still be valid, with a changed value or name.
        assert len(lost) <= 1 and len(altered) <= 1 and len(rows) >= len(expected) - bool(rejected_text)
        assert len(used) <= len(expected) + is_truncated
        statuses.add("rejected" if rejected_text else "read")
    assert len(statuses) > 1
