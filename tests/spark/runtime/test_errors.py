import pytest
from py4j.protocol import Py4JNetworkError

from nutgraf import InputError
from nutgraf.errors import JobError
from nutgraf.spark.runtime.errors import translate_spark_error
from nutgraf.spark.runtime.session import open_session
from nutgraf.spark.runtime.udf import map_rows


@pytest.mark.parametrize(
    ("raised_type", "expected_type", "expected_message"),
    [
        (InputError, InputError, "no such model"),
        (ZeroDivisionError, JobError, "Spark failed: ZeroDivisionError: no such model"),
    ],
)
def test_open_session_translates_executor_error_to_one_line(
    spark, tmp_path, raised_type, expected_type, expected_message
):
    def raise_error(rows):
        raise raised_type("no such model")

    with pytest.raises(expected_type) as error_info, open_session("test"):
        map_rows(spark.range(1, numPartitions=1), raise_error, "id long").write.parquet(str(tmp_path / "out"))
    assert str(error_info.value) == expected_message


def test_translate_spark_error_reports_lost_jvm_connection():
    assert "lost the connection to Spark's JVM" in str(
        translate_spark_error(Py4JNetworkError("Answer from Java side is empty"))
    )
