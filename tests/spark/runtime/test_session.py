import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from nutgraf.spark.runtime import session

PRINT_CONFIGURATION_SCRIPT = """
from nutgraf.spark.runtime.session import open_session
with open_session("test") as spark:
    heap = spark._jvm.java.lang.Runtime.getRuntime().maxMemory() // 2**20
    keys = "spark.master", "spark.sql.session.timeZone", "spark.driver.bindAddress"
    print(*map(spark.sparkContext.getConf().get, keys), heap <= 700)
"""


@pytest.mark.spark
def test_open_session_keeps_site_configuration_and_prints_nothing(tmp_path):
    defaults = "spark.master local[1]\nspark.driver.memory 700m\nspark.sql.session.timeZone Asia/Tokyo\n"
    (tmp_path / "spark-defaults.conf").write_text(defaults)
    environment = os.environ | {"SPARK_CONF_DIR": str(tmp_path), "TMPDIR": str(tmp_path)}
    process = subprocess.run(
        [sys.executable, "-c", PRINT_CONFIGURATION_SCRIPT], capture_output=True, text=True, env=environment
    )
    assert (process.stdout, process.stderr) == ("local[1] Asia/Tokyo 127.0.0.1 True\n", "")
    assert not list(tmp_path.glob("*.log"))


def test_open_session_does_not_stop_session_of_another_thread(spark):
    def get_session_context():
        spark._jvm.SparkSession.clearActiveSession()  # a JVM thread may inherit it
        with session.open_session("test") as opened_session:
            return opened_session.sparkContext

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(get_session_context).result() is spark.sparkContext
    assert spark.range(3).count() == 3


@pytest.mark.parametrize(("is_enabled", "expected"), [("true", "200"), ("false", None)])
def test_files_are_split_beyond_registered_cores_under_dynamic_allocation(spark, monkeypatch, is_enabled, expected):
    conf = session.SparkConf().set("spark.dynamicAllocation.enabled", is_enabled)
    monkeypatch.setattr(session, "SparkConf", lambda: conf)
    assert session._build_spark_conf("test").get("spark.sql.files.minPartitionNum") == expected


def test_is_small_input_requires_local_files_within_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "MAX_SMALL_INPUT_BYTES", 10)
    (tmp_path / "deep").mkdir()
    for name in ("a.txt", "deep/b.txt"):
        (tmp_path / name).write_text("6bytes")
    assert session.is_small_input([f"file:{tmp_path}/a.txt"])
    assert session.is_small_input([f"{tmp_path}/*.txt"])
    assert not session.is_small_input([str(tmp_path)])
    assert not session.is_small_input([f"{tmp_path}/a.txt", "table:news"])
