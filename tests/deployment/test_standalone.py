import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nutgraf.cli import main

COPIES = 40


@pytest.fixture
def arguments(checkout, tmp_path, spark):
    """A `summarize` command, less its output, that needs vectors and statistics shipped."""
    records = [json.loads(line) for line in (checkout / "examples/articles.jsonl").read_text("utf-8").splitlines()]
    copies = [{**record, "cluster_id": f"{record['cluster_id']}-{i}"} for i in range(COPIES) for record in records]
    articles, vectors, stats = tmp_path / "articles.jsonl", tmp_path / "vectors.txt", tmp_path / "stats"
    articles.write_text("".join(json.dumps(record) + "\n" for record in copies))
    words = sorted({word for record in records for word in re.findall("[a-z]+", record["text"].lower())})
    numbers = np.random.default_rng(0).normal(size=(len(words), 8)).round(3)
    vectors.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, numbers, strict=True)))
    assert main(["stats", str(checkout / "examples/articles.jsonl"), str(stats)]) == 0
    flags = ["--method", "ilp-sem-obj-len-b,lexrank", "--vectors", str(vectors), "--stats", str(stats)]
    return ["summarize", *flags, str(articles)]


def read_table(output, name, *order):
    return json.loads(pd.read_parquet(output / name).sort_values(list(order)).to_json(orient="records"))


def test_bare_workers_give_the_local_result_although_one_is_killed(
    checkout, tmp_path, arguments, bare_environment, start_process, wait_for_log, port
):
    worker_python = os.path.realpath(sys.executable)
    assert subprocess.run([worker_python, "-c", "import nutgraf"], env=bare_environment, capture_output=True).returncode

    url = f"spark://127.0.0.1:{port}"
    daemon = [Path(bare_environment["SPARK_HOME"], "bin/spark-class")]
    on_loopback = ["--host", "127.0.0.1", "--webui-port", 0]
    jvm_options = "-XX:TieredStopAtLevel=1"
    environment = bare_environment | {"SPARK_DAEMON_JAVA_OPTS": f"-Dspark.master.rest.enabled=false {jvm_options}"}
    master = start_process(
        "master", [*daemon, "org.apache.spark.deploy.master.Master", *on_loopback, "-p", port], environment
    )
    wait_for_log("master.log", "ALIVE", master)
    workers = {}
    for name in ("worker1", "worker2"):
        resources = ["--cores", 1, "--memory", "1g", "--work-dir", tmp_path / name]
        command = [*daemon, "org.apache.spark.deploy.worker.Worker", *on_loopback, *resources, url]
        workers[name] = start_process(name, command, environment)

    (tmp_path / "events").mkdir()
    (tmp_path / "site").mkdir()
    (tmp_path / "site/spark-defaults.conf").write_text(
        f"""spark.driver.host 127.0.0.1
        spark.ui.enabled false
        spark.executor.extraJavaOptions {jvm_options}
        spark.scheduler.minRegisteredResourcesRatio 1
        spark.cores.max 2
        spark.eventLog.enabled true
        spark.eventLog.compress false
        spark.eventLog.dir {tmp_path}/events
        spark.sql.parquet.compression.codec gzip"""
    )
    command = [checkout / "spark-submit.sh", "--master", url, "--", *arguments, tmp_path / "remote"]
    driver = start_process(
        "driver", command, os.environ | bare_environment | {"SPARK_CONF_DIR": str(tmp_path / "site")}
    )
    # The first task to fetch shuffled articles is about to summarize them.
    busy = wait_for_log("worker*/app-*/*/stderr", "ShuffleBlockFetcherIterator", driver)
    os.killpg(workers[busy.relative_to(tmp_path).parts[0]].pid, signal.SIGKILL)
    assert driver.wait(600) == 0, (tmp_path / "driver.log").read_text()

    events = "".join(log.read_text() for log in (tmp_path / "events").rglob("[ae]*") if log.is_file())
    assert "ExecutorLostFailure" in events, "no task was running on the worker"
    assert list((tmp_path / "remote/summaries").glob("*.gz.parquet")), "the site's defaults were not in force"
    assert main([*arguments, str(tmp_path / "local")]) == 0
    for name, order in (("summaries", "method"), ("sources", "doc_id")):
        remote, local = (read_table(tmp_path / run, name, "cluster_id", order) for run in ("remote", "local"))
        assert remote == local and len(local) >= COPIES
