import json
import subprocess
import sys
from pathlib import Path

import nutgraf

SETTINGS = ("ui.enabled=false", "sql.shuffle.partitions=2", "driver.extraJavaOptions=-XX:TieredStopAtLevel=1")
CLIENT = """
import json, sys
from pyspark.sql import SparkSession
import nutgraf.spark

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
articles = spark.read.json(sys.argv[2])
grouped = nutgraf.spark.summarize(articles, words=60).collect()
loose = nutgraf.spark.summarize(articles.drop("cluster_id")).collect()
print(json.dumps([{row.cluster_id: row.summary for row in grouped}, [row.status for row in loose]]))
"""


def test_the_dataframe_api_over_spark_connect(checkout, bare_environment, start_process, wait_for_log, port):
    server = [Path(bare_environment["SPARK_HOME"], "bin/spark-submit"), "--master", "local[2]"]
    for setting in ("connect.grpc.binding.address=127.0.0.1", f"connect.grpc.binding.port={port}", *SETTINGS):
        server += ["--conf", f"spark.{setting}"]
    server += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    running = start_process("server", server, bare_environment | {"PYSPARK_PYTHON": sys.executable})
    wait_for_log("server.log", "Spark Connect server started", running)

    path = checkout / "examples/articles.jsonl"
    command = [sys.executable, "-c", CLIENT, f"sc://127.0.0.1:{port}", str(path)]
    client = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert client.returncode == 0, client.stderr
    summaries, loose_statuses = json.loads(client.stdout)

    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    clusters = {
        cluster: [r for r in records if r["cluster_id"] == cluster] for cluster in {r["cluster_id"] for r in records}
    }
    assert summaries == {cluster: nutgraf.summarize(articles, words=60).text for cluster, articles in clusters.items()}
    assert set(loose_statuses) == {"ok"} and len(loose_statuses) < len(records)
