import pytest

from nutgraf.spark.readers import ReadOptions, read_articles


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes a file under `tmp_path`, without newline translation."""

    def write_content(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_content


@pytest.fixture
def read_rows(spark):
    """Return a function that collects the rows of `read_articles`, sorted by source."""

    def collect_rows(path, **options):
        rows = read_articles(spark, path, ReadOptions(**options)).frame.collect()
        return sorted(rows, key=lambda row: (row.source, row.doc_id or ""))

    return collect_rows
