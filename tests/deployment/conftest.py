"""Real installs and real Spark processes, all on loopback. Slow: run with `scripts/test.sh tests/deployment`."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pyspark
import pytest

from spark_session import spark  # noqa: F401


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture
def bare_environment(tmp_path):
    """What a machine with only Java and Spark would have."""
    inherited = {name: os.environ[name] for name in ("JAVA_HOME", "HOME") if name in os.environ}
    path = [directory for directory in os.environ["PATH"].split(os.pathsep) if ".venv" not in directory]
    return inherited | {
        "PATH": os.pathsep.join(path),
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(tmp_path / "spark-local"),
    }


@pytest.fixture
def start_process(tmp_path):
    """Starts a process in a group of its own, logging to NAME.log. The groups are ended after the test."""
    started = []

    def spawn_process(name, command, environment):
        with open(tmp_path / f"{name}.log", "wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            command = list(map(str, command))
            started.append(subprocess.Popen(command, env=environment, cwd=tmp_path, start_new_session=True, **streams))
        return started[-1]

    yield spawn_process
    for running in started:
        if running.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(running.pid, signal.SIGKILL)
            running.wait()


@pytest.fixture
def wait_for_log(tmp_path):
    """Waits until a log that matches `pattern` holds `text`, and returns that log."""

    def poll_logs(pattern, text, process):
        deadline = time.monotonic() + 600
        while time.monotonic() < deadline and process.poll() is None:
            for log in tmp_path.glob(pattern):
                if text in log.read_text(errors="replace"):
                    return log
            time.sleep(0.05)
        logs = "\n".join(f"{log.name}: {log.read_text(errors='replace')[-2000:]}" for log in tmp_path.glob("*.log"))
        pytest.fail(f"{pattern} never contained {text!r}\n{logs}")

    return poll_logs


@pytest.fixture
def port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def skip_or_fail():
    """Skips a test that lacks a program, except in CI, where everything has to run."""
    return pytest.fail if os.environ.get("CI") else pytest.skip
