import sys

import pyarrow as pa
import pytest
from pyspark.errors import PythonException

from nutgraf.spark.runtime.udf import map_batches, map_rows


def test_map_rows_binds_results_by_name_and_keeps_nulls(spark):
    def describe_rows(rows):
        for row in rows:
            yield {"nested": {"size": None, "name": row.text}, "is_null": row.text is None, "id": row.id}

    frame = spark.createDataFrame([(2**62 + 1, "é"), (2, None)], "id long, text string")
    schema = "id long, absent int, is_null boolean, nested struct<name string, size int>"
    actual = sorted(map_rows(frame, describe_rows, schema).collect())
    assert actual == [(2, None, True, (None, None)), (2**62 + 1, None, False, ("é", None))]


def test_map_rows_rejects_a_column_outside_the_schema(spark):
    with pytest.raises(PythonException, match="typo"):
        map_rows(spark.range(1), lambda rows: [{"typo": 1}], "id long").collect()


def test_map_batches_binds_columns_by_name(spark):
    def reverse_columns(batches):
        return (pa.record_batch({"data": batch["data"], "id": batch["id"]}) for batch in batches)

    rows = [(-(2**63), b"\x00\xff"), (1, None)]
    schema = "id long, data binary"
    assert sorted(map_batches(spark.createDataFrame(rows, schema), reverse_columns, schema).collect()) == rows


def test_udf_runs_on_driver_interpreter_when_local_session_names_none(spark, monkeypatch):
    monkeypatch.delenv("PYSPARK_PYTHON", raising=False)
    monkeypatch.setattr(spark.sparkContext, "pythonExec", "python3")
    frame = map_rows(spark.range(1).coalesce(1), lambda rows: [{"path": sys.executable}], "path string")
    assert spark.sparkContext.pythonExec == "python3"
    assert frame.first().path == sys.executable
