import pytest

from nutgraf.errors import InputError
from nutgraf.spark.readers import read_queries, read_references, read_summaries
from nutgraf.spark.writers.csv import write_table


def test_read_references_preserves_ids_and_drops_blank_rows(spark, write_file):
    path = write_file("r.csv", "Story ID;Summary\n007;One.\n7;Two.\n8;\n")
    assert read_references(spark, path).collect() == [("007", "One."), ("7", "Two.")]


@pytest.mark.parametrize(("line", "message"), [("{broken", "not a JSON object"), ('{"text": "Two."}', "no cluster_id")])
def test_read_references_raises_when_record_is_invalid(spark, write_file, line, message):
    with pytest.raises(InputError, match=f"r.jsonl:2: .*{message}"):
        read_references(spark, write_file("r.jsonl", '{"cluster_id": 1, "text": "One."}\n' + line))


def test_read_queries_raises_when_cluster_has_two_queries(spark, write_file):
    with pytest.raises(InputError, match="cluster 'b' 2 different queries"):
        read_queries(spark, write_file("q.csv", "cluster_id,query\na,Why?\na,Why?\nb,Who?\nb,When?\n"))


def test_read_summaries_uses_file_name_when_system_column_is_missing(spark, write_file):
    path = write_file("baseline.v2.jsonl", '{"cluster_id": 1, "summary": "One."}')
    assert read_summaries(spark, path).first()[:3] == ("1", "baseline.v2", "One.")


def test_read_summaries_round_trips_csv_output(spark, write_file, tmp_path):
    summaries = spark.sql(
        "SELECT * FROM VALUES ('-1', 'lead', '=One.\nTwo.', 'ok'), ('2', 'lead', NULL, 'failed')"
        " t(cluster_id, method, summary, status)"
    )
    write_table(summaries, str(tmp_path / "summaries"))
    write_file("run.json", "{}")
    assert sorted(row[:5] for row in read_summaries(spark, tmp_path).collect()) == [
        ("-1", "lead", "=One.\nTwo.", None, "ok"),
        ("2", "lead", None, None, "failed"),
    ]
