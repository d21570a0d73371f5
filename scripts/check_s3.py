"""Run `stats`, `embed` and `summarize`, interrupted and resumed, against an S3 server on loopback.

    .venv/bin/python scripts/check_s3.py --minio PATH [--jars DIRECTORY]

The script starts MinIO with throwaway keys and gives Spark no other endpoint or credentials. Without `--jars`, Spark
downloads the S3 connector that docs/spark-cluster.md names.
"""

import argparse
import json
import os
import secrets
import shlex
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

import pyspark
from pyspark.sql import SparkSession

from nutgraf import cli
from nutgraf.pipeline import load_job_settings
from nutgraf.settings.jobs import SummarizeSettings
from nutgraf.spark.runtime.filesystem import HadoopPath
from nutgraf.spark.runtime.session import open_session
from nutgraf.workflows.progress import Progress
from nutgraf.workflows.summarize import run_summarize

ARTICLES = Path(__file__).parents[1] / "examples" / "articles.jsonl"
INPUT, BUCKET = "s3a://articles", "s3a://results"  # a bucket with no final slash is one of the checks
METHODS = "learned,lexrank,ilp-sem-constr-df"
_START_TIMEOUT_SECONDS = 120
# hadoop-aws before 3.4 cannot parse the units in these defaults of a later Hadoop.
_DURATIONS = {
    "threads.keepalivetime": 60,
    "connection.establish.timeout": 30_000,
    "connection.timeout": 200_000,
    "multipart.purge.age": 86_400,
}


class InterruptBeforeWriting(Progress):
    """Stops a run of `summarize` when its checkpoints are complete."""

    def track_step(self, label: str, get_stage: Callable[[], Any]) -> AbstractContextManager[None]:
        """Raise KeyboardInterrupt if `label` is the last step; `get_stage` is unused."""
        if label == "Writing":
            raise KeyboardInterrupt
        return super().track_step(label, get_stage)


def main() -> None:
    """Start the server and Spark, and run the checks. Exit with code 1 at the first that fails."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minio", required=True, help="the server's executable, from conda-forge's minio-server")
    parser.add_argument("--jars", type=Path, help="a directory with hadoop-aws and its AWS SDK bundle")
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("AWS_", "MINIO_", "HADOOP_CONF_DIR"))]:
        del os.environ[name]
    with TemporaryDirectory() as directory, start_server(arguments.minio, Path(directory)) as properties:
        options = [word for name, value in properties.items() for word in ("--conf", f"{name}={value}")]
        os.environ |= {
            "AWS_EC2_METADATA_DISABLED": "true",
            "SPARK_CONF_DIR": directory,  # a site's defaults could name another endpoint for a bucket
            "PYSPARK_SUBMIT_ARGS": shlex.join([*get_connector_options(arguments.jars), *options, "pyspark-shell"]),
        }
        with open_session("S3 check") as spark:
            check_jobs(spark, f"{directory}/local")
    print("All checks passed.")


def get_connector_options(jar_directory: Path | None) -> list[str]:
    """Return the Spark options that load the S3 connector, from `jar_directory` or else from Maven Central."""
    if jar_directory:
        return ["--jars", ",".join(map(str, sorted(jar_directory.absolute().glob("*.jar"))))]
    (hadoop_jar,) = Path(pyspark.__file__).with_name("jars").glob("hadoop-client-api-*.jar")
    return ["--packages", f"org.apache.hadoop:hadoop-aws:{hadoop_jar.stem.rpartition('-')[2]}"]


@contextmanager
def start_server(executable: str, directory: Path) -> Iterator[dict[str, Any]]:
    """Run the MinIO `executable` on loopback with its data in `directory`, and yield Spark's properties for it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    for uri in (INPUT, BUCKET):
        (directory / "data" / uri.removeprefix("s3a://")).mkdir(parents=True)
    user, password = "nutgraf", secrets.token_hex(16)
    environment = {"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password, "HOME": str(directory)}
    environment |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off"}
    command = [executable, "server", "--quiet", "--address", address, str(directory / "data")]
    with subprocess.Popen(command, env=environment) as server:
        try:
            wait_until_ready(address, server)
            properties = _DURATIONS | {
                "endpoint": f"http://{address}",
                "endpoint.region": "us-east-1",
                "path.style.access": "true",
                "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "access.key": user,
                "secret.key": password,
            }
            yield {f"spark.hadoop.fs.s3a.{name}": value for name, value in properties.items()}
        finally:
            server.terminate()


def wait_until_ready(address: str, server: subprocess.Popen[bytes]) -> None:
    """Return when the MinIO `server` at `address` accepts requests. Raises SystemExit if it ends or times out."""
    deadline = time.monotonic() + _START_TIMEOUT_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://{address}/minio/health/cluster"):
            return
        time.sleep(0.2)
    raise SystemExit("MinIO did not start")


def check_jobs(spark: SparkSession, local_directory: str) -> None:
    """Run the jobs on S3 and in `local_directory`, and compare their summaries."""
    (HadoopPath(spark, INPUT) / "2024" / ARTICLES.name).copy_from(ARTICLES)
    for source, root in ((str(ARTICLES), local_directory), (INPUT, BUCKET)):
        run_job("stats", source, f"{root}/stats")
        run_job("embed", source, f"{root}/vectors", "--dimensions", "8", "--min-count", "2", "--threads", "1")

    def summarize(source: str, root: str, *flags: str) -> list[Any]:
        artifact_flags = "--stats", f"{root}/stats", "--vectors", f"{root}/vectors"
        run_job("summarize", source, f"{root}/out", "--method", METHODS, *artifact_flags, *flags)
        return sorted(spark.read.parquet(f"{root}/out/summaries").select("cluster_id", "method", "summary").collect())

    expected = summarize(str(ARTICLES), local_directory)
    check_resumption(spark)
    require("a resumed run with --stats and --vectors equals a local run", summarize(INPUT, BUCKET) == expected != [])
    output_directory = HadoopPath(spark, f"{BUCKET}/out")
    run = (output_directory / "run.json").read_bytes()
    summarize(INPUT, BUCKET)
    require("a finished run is not repeated", (output_directory / "run.json").read_bytes() == run)
    (output_directory / "summaries/_notes.txt").write_bytes(b"mine")
    require("--overwrite leaves only the new rows", summarize(INPUT, BUCKET, "--overwrite") == expected)
    remaining_paths = set(output_directory.list_descendants())
    old_parts = {path for path in json.loads(run)["contents"] if "/part-" in path}
    require("--overwrite deletes the old files", bool(old_parts) and not old_parts & remaining_paths)
    require("--overwrite keeps a user's file", "summaries/_notes.txt" in remaining_paths)


def check_resumption(spark: SparkSession) -> None:
    """Leave an unfinished run on S3, having checked that it recomputes only the task whose checkpoint is lost."""
    summary_settings = load_job_settings(method=METHODS, stats=f"{BUCKET}/stats", vectors=f"{BUCKET}/vectors")
    settings = SummarizeSettings(input=INPUT, output=f"{BUCKET}/out", summary=summary_settings)

    def run_until_interrupt() -> HadoopPath:
        with suppress(KeyboardInterrupt):
            run_summarize(spark, settings, InterruptBeforeWriting())
        (attempt,) = HadoopPath(spark, f"{BUCKET}/out/_nutgraf_unfinished").list_children()
        return attempt / "saved/task_results"

    def read_cluster_ids(uri: str) -> set[str]:
        return {row.cluster_id for row in spark.read.parquet(uri).select("cluster_id").collect()}

    checkpoints = run_until_interrupt()
    lost_uri = max((checkpoints / "0").iterate_files(), key=lambda file: file.size).uri
    lost_ids, all_ids = read_cluster_ids(lost_uri), read_cluster_ids((checkpoints / "0").uri)
    HadoopPath(spark, lost_uri).delete()
    (checkpoints / "finished").delete()
    recomputed_ids = read_cluster_ids((run_until_interrupt() / "1").uri)
    require("a resumed run recomputes only the lost task", recomputed_ids == lost_ids != all_ids)


def run_job(*arguments: str) -> None:
    """Run the nutgraf command line `arguments` in the active session, and require exit code 0."""
    require(f"nutgraf {' '.join(arguments[:3])}", cli.main(arguments) == 0)


def require(description: str, is_true: bool) -> None:
    """Print the check `description`, and raise SystemExit unless `is_true`."""
    if not is_true:
        raise SystemExit(f"FAILED: {description}")
    print(f"ok: {description}", flush=True)


if __name__ == "__main__":
    main()
