"""Reading of files without a JVM, as an executor does."""

import io
from pathlib import Path

from nutgraf.formats.parsing import ParseContext
from nutgraf.formats.rows import apply_date_orders
from nutgraf.schema.columns import ARTICLES
from nutgraf.tasks.reading import FileReader

INPUTS = Path(__file__).parent / "fixtures/inputs"


def parse_rows(name, content, codec="utf-8", **columns):
    """Return the rows of the file /in/`name`, whose `content` is bytes or text."""
    reader = FileReader(ParseContext("/in", codec, ARTICLES.with_overrides(columns), "/in"))
    data = content if isinstance(content, bytes) else content.encode(codec)
    rows = list(reader.read_stream(f"/in/{name}", io.BytesIO(data)))
    apply_date_orders(rows)
    return rows


def parse_fixture(name):
    """Return the rows of the file or directory `name` under INPUTS."""
    paths = sorted(path for path in [INPUTS / name, *(INPUTS / name).rglob("*")] if path.is_file())
    return [row for path in paths for row in parse_rows(path.name, path.read_bytes())]


def select(rows, *names):
    """Return the values of the columns `names` in `rows`: a tuple per row, or a value if there is one name."""
    return [tuple(map(row.get, names)) if len(names) > 1 else row.get(names[0]) for row in rows]
