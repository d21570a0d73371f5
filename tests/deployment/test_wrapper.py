"""The arguments and environment that the shell scripts pass on, observed through stubs of the programs they call."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

ARCHIVE = "file:///packed%20here.tar.gz#nutgraf-environment"
JOB = "import json, os, sys; print(json.dumps({'arguments': sys.argv[1:], **os.environ}))"


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def wrapper(checkout, tmp_path):
    shutil.copy(checkout / "spark-submit.sh", tmp_path)
    for name, body in {"setup.sh": "", "setup-java.sh": "", "pack.sh": "echo '/packed here.tar.gz'"}.items():
        write_script(tmp_path / "scripts" / name, body)
    write_script(tmp_path / ".venv/bin/python", f'exec {shlex.quote(sys.executable)} "$@"')
    write_script(tmp_path / "jobs/summarize.py", JOB)

    def run(*arguments, **environment):
        command = [tmp_path / "spark-submit.sh", *arguments]
        return subprocess.run(command, env={"PATH": os.environ["PATH"], **environment}, capture_output=True, text=True)

    return run


def test_local_mode_ships_nothing(wrapper):
    observed = json.loads(
        wrapper("--master", "local[2]", "--name", "it's $a job", "--", "summarize", "a b", "--").stdout
    )
    assert observed["arguments"] == ["a b", "--"]
    assert shlex.split(observed["PYSPARK_SUBMIT_ARGS"]) == [
        "--master",
        "local[2]",
        "--name",
        "it's $a job",
        "pyspark-shell",
    ]


@pytest.mark.parametrize("options", [["--master=yarn"], ["--conf", "spark.master=yarn"]])
def test_a_spark_cluster_gets_the_environment(wrapper, options):
    observed = json.loads(wrapper(*options, "--archives", "own.zip", "--", "summarize").stdout)
    assert shlex.split(observed["PYSPARK_SUBMIT_ARGS"])[-3:-1] == ["--archives", f"own.zip,{ARCHIVE}"]
    assert observed["PYSPARK_PYTHON"] == "./nutgraf-environment/bin/python"


def test_the_sites_master_and_archives_stay_in_force(wrapper, tmp_path):
    (tmp_path / "spark-defaults.conf").write_text(
        "# spark.master local\nspark.master  yarn\nspark.archives=site.zip \n"
    )
    observed = json.loads(wrapper("summarize", SPARK_CONF_DIR=str(tmp_path)).stdout)
    assert shlex.split(observed["PYSPARK_SUBMIT_ARGS"]) == ["--archives", f"site.zip,{ARCHIVE}", "pyspark-shell"]


def test_cluster_mode_goes_through_the_sites_spark_submit(wrapper, tmp_path):
    write_script(tmp_path / "spark/bin/spark-submit", 'echo "$@"')
    site = {"SPARK_HOME": str(tmp_path / "spark"), "NUTGRAF_CLUSTER_PYTHON": "/opt/python"}
    stdout = wrapper("--master", "yarn", "--deploy-mode", "cluster", "--", "summarize", "in", **site).stdout
    assert "spark.pyspark.python=/opt/python" in stdout and "--archives" not in stdout
    assert stdout.endswith("jobs/summarize.py in\n")


def test_yarn_cluster_mode_forwards_worker_python_and_does_not_retry_overwrite(wrapper, tmp_path):
    write_script(tmp_path / "spark/bin/spark-submit", 'echo "$@"')
    options = "--master", "yarn", "--deploy-mode", "cluster", "--conf", "spark.executorEnv.NUTGRAF_WORKER_PYTHON=/opt/p"

    def submit(*arguments):
        return wrapper(*options, *arguments, SPARK_HOME=str(tmp_path / "spark")).stdout

    stdout = submit("--", "summarize", "in")
    assert "spark.yarn.appMasterEnv.NUTGRAF_WORKER_PYTHON=/opt/p" in stdout and "maxAppAttempts" not in stdout
    assert "maxAppAttempts=1" in submit("--", "summarize", "--overwrite")
    assert "maxAppAttempts=1" not in submit("--conf", "spark.yarn.maxAppAttempts=3", "--", "summarize", "--overwrite")


def test_options_without_their_end_are_bad_usage(wrapper):
    result = wrapper("--master", "local", "summarize")
    assert result.returncode == 2 and "with --" in result.stderr


@pytest.mark.parametrize("installs", [True, False])
def test_an_old_java_is_replaced_or_the_command_is_printed(checkout, tmp_path, installs):
    write_script(
        tmp_path / "java", f"test -f {tmp_path}/new && v=17.0.2 || v=1.8.0; echo openjdk version '\"'$v'\"' >&2"
    )
    write_script(tmp_path / "apt-get", f'test "$1" = install && touch {tmp_path}/new' if installs else "exit 100")
    write_script(tmp_path / "sudo", 'shift; exec "$@"')
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    result = subprocess.run([checkout / "scripts/setup-java.sh"], env=environment, capture_output=True, text=True)
    assert (result.returncode == 0, "sudo apt-get install default-jre-headless" in result.stderr) == (
        installs,
        not installs,
    )
