import json
import os
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import nutgraf
import nutgraf.spark
from nutgraf import pipeline
from nutgraf.methods.learned.model import PACKAGED_MODEL_FILE
from nutgraf.spark.runtime import artifacts

TEXTS = [
    "The harbour ferry sailed again on Monday after a week of storms along the coast. "
    "The town council will pay for a new pier before the winter comes next year."
] + [f"On day {day} the harbour ferry sailed again and the town council will pay for a new pier." for day in range(3)]
ROWS = [("story", text) for text in TEXTS]
METHOD = "ilp-sem-constr-df"
CONNECT_SCRIPT = """
import json, sys
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession
import nutgraf.spark
from nutgraf.spark.runtime.partitioning import choose_partition_count

port, method, vectors, rows = sys.argv[1:]
options = {"spark.connect.grpc.binding.address": "127.0.0.1", "spark.connect.grpc.binding.port": port,
           "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false",
           "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin"}
server = SparkContext("local[1]", conf=SparkConf().setAll(options.items()))
spark = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
frame = spark.createDataFrame(json.loads(rows), "cluster_id string, text string")
summary = nutgraf.spark.summarize(frame, method, vectors=vectors).first().summary
print(json.dumps([summary, choose_partition_count(frame)]))
"""


def write_vectors(directory, ferry_vector, pier_vector):
    directory.mkdir()
    (directory / "vectors.txt").write_text(f"2 2\nferry {ferry_vector}\npier {pier_vector}\n")
    return str(directory / "vectors.txt")


@pytest.fixture
def vectors(tmp_path):
    """Return the expected summary by path for two vector files of one name; the first makes all sentences similar."""
    files = [write_vectors(tmp_path / "alike", "1 0", "1 0"), write_vectors(tmp_path / "apart", "1 0", "0 1")]
    expected = {file: nutgraf.summarize(TEXTS, METHOD, vectors=file).text for file in files}
    assert len(set(expected.values())) == 2
    return expected


def test_executors_load_distributed_files_with_equal_names(spark, vectors, monkeypatch):
    monkeypatch.setattr(artifacts, "_LOCAL_MASTER", "none")
    frame = spark.createDataFrame(ROWS, "cluster_id string, text string")
    for file, expected in vectors.items():
        assert nutgraf.spark.summarize(frame, METHOD, vectors=file).collect()[0].summary == expected


@pytest.mark.spark
@pytest.mark.skipif(not find_spec("grpc"), reason="needs pyspark[connect], for a server")
def test_dataframe_api_works_over_spark_connect(vectors):
    with socket.create_server(("127.0.0.1", 0)) as free_socket:
        port = free_socket.getsockname()[1]
    file, expected = next(iter(vectors.items()))
    command = [sys.executable, "-c", CONNECT_SCRIPT, str(port), METHOD, file, json.dumps(ROWS)]
    process = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYSPARK_PYTHON": sys.executable}
    )
    assert process.returncode == 0, process.stderr[-3000:]
    assert json.loads(process.stdout) == [expected, 2]


def test_relative_symbolic_link_is_distributed_by_content(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(artifacts, "_LOCAL_MASTER", "none")
    (tmp_path / "model.npz").write_bytes(PACKAGED_MODEL_FILE.read_bytes())
    (tmp_path / "link.npz").symlink_to("model.npz")
    change_time = (tmp_path / "model.npz").stat().st_ctime_ns
    settings = artifacts.distribute_artifacts(spark.range(1), pipeline.load_settings(model=tmp_path / "link.npz"))
    assert Path(settings.resolve_paths().model).read_bytes() == PACKAGED_MODEL_FILE.read_bytes()
    assert (tmp_path / "model.npz").stat().st_ctime_ns == change_time


def test_artifact_uri_is_resolved_for_job_and_refused_elsewhere(spark, tmp_path):
    uri = f"file:{PACKAGED_MODEL_FILE.parent}"
    assert artifacts.download_artifacts(spark, pipeline.load_job_settings(model=uri)).model == str(PACKAGED_MODEL_FILE)
    with pytest.raises(nutgraf.InputError, match=r"there is no file .*background\.npz"):
        artifacts.download_artifacts(spark, pipeline.load_job_settings(stats=f"file:{tmp_path}"))
    with pytest.raises(nutgraf.InputError, match="only a job can read a URI"):
        nutgraf.summarize(TEXTS, model=uri)
