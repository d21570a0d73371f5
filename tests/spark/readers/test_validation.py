import pytest

from nutgraf.errors import InputError
from nutgraf.schema.records import MAX_ARTICLE_BYTES, generate_doc_id
from nutgraf.spark.readers import read_article_frame


def make_dated_csv(*dates):
    return "id,date,text\n" + "".join(f"{i:03},{date},Some text.\n" for i, date in enumerate(dates))


def test_read_article_frame_rejects_invalid_utf8_and_oversized_text(spark):
    frame = spark.sql(
        f"""SELECT * FROM VALUES ('Été.', '2024-02-30'), (CAST(X'E9' AS STRING), NULL),
        (repeat('a', {MAX_ARTICLE_BYTES + 1}), NULL) AS t(`Full Text`, Published)"""
    )
    articles = read_article_frame(frame)
    valid, undecodable, large = articles.frame.collect()
    assert not articles.has_cluster_ids
    assert (valid.doc_id, valid.reason, valid.date) == (generate_doc_id("Été."), None, None) and "date" in valid.note
    assert "UTF-8" in undecodable.reason
    assert "over 16 MB" in large.reason and large.text is None and len(large.record) <= 100_000


def test_read_article_frame_raises_when_text_column_is_array(spark):
    with pytest.raises(InputError, match=r"'text'.*array<string>"):
        read_article_frame(spark.sql("SELECT array('One.') AS text"))


def test_read_articles_requires_date_order_when_dates_are_ambiguous(write_file, read_rows):
    path = write_file("a.csv", make_dated_csv("01/02/2024", "n/a", "3 days ago"))
    with pytest.raises(InputError, match=r"'01/02/2024'.*`date_order`"):
        read_rows(path)
    rows = read_rows(path, date_order="mdy")
    assert [(row.date, bool(row.note), row.reason) for row in rows] == [
        ("2024-01-02", False, None),
        (None, False, None),
        (None, True, None),
    ]


def test_outlet_defaults_to_the_lowercase_host_of_the_url(spark):
    urls = "('https://example.org/A'), ('https://News.Example.org/a'), ('https://Été.example/'), (NULL)"
    frame = read_article_frame(spark.sql(f"SELECT 'Some text.' AS text, url FROM VALUES {urls} AS t(url)")).frame
    assert [row.outlet for row in frame.collect()] == ["example.org", "news.example.org", "été.example", None]
