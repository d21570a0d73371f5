"""The other tests run on the checkout's Python 3.14, with gensim. This one covers a wheel on 3.15, without it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

import nutgraf

PYTHON_VERSION = "3.15"
UV = [sys.executable, "-m", "uv", "--quiet"]
# Runs a command in new namespaces: no network but loopback, and the directory $0 read-only even to root.
SANDBOX = [
    *("unshare", "--map-root-user", "--mount", "--net", "sh", "-c"),
    'ip link set lo up && mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && ! test -w "$0" && exec "$@"',
]


def run_command(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_wheel_installs_without_a_compiler_and_runs_read_only_and_offline(
    checkout, tmp_path, bare_environment, skip_or_fail
):
    if not shutil.which("unshare") or subprocess.run([*SANDBOX, tmp_path, "true"], capture_output=True).returncode:
        skip_or_fail("needs unshare, ip, and permission to create namespaces")
    pyenv_root = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    python = next(pyenv_root.glob(f"versions/{PYTHON_VERSION}.*/bin/python"), shutil.which(f"python{PYTHON_VERSION}"))
    if not python:
        skip_or_fail(f"needs Python {PYTHON_VERSION}")

    venv = tmp_path / "venv"
    run_command(*UV, "build", "--wheel", "--out-dir", tmp_path / "dist", checkout)
    run_command(*UV, "venv", "--python", python, venv)
    options = ["--python", venv, "--constraints", "conf/pins.txt", "--only-binary", ":all:", "--no-binary", "pyspark"]
    run_command(*UV, "pip", "install", *options, *tmp_path.glob("dist/*.whl"), cwd=checkout)

    shutil.copy(checkout / "examples/articles.jsonl", tmp_path)
    environment = {name: value for name, value in bare_environment.items() if name != "SPARK_HOME"} | {
        "HOME": str(venv),
        "TMPDIR": str(tmp_path),
        "PYSPARK_SUBMIT_ARGS": "--master local[1] pyspark-shell",  # a second worker would also compile every kernel
    }
    command = [venv / "bin/nutgraf", "summarize", "articles.jsonl", "out"]
    run_command(*SANDBOX, venv, *command, cwd=tmp_path, env=environment)

    summaries = pd.read_parquet(tmp_path / "out/summaries").set_index("cluster_id")
    records = [json.loads(line) for line in (tmp_path / "articles.jsonl").read_text("utf-8").splitlines()]
    for cluster_id in {record["cluster_id"] for record in records}:
        articles = [record for record in records if record["cluster_id"] == cluster_id]
        assert summaries.summary[cluster_id] == nutgraf.summarize(articles).text
    assert (tmp_path / "out/report.html").stat().st_size
