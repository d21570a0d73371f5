"""The measurement of a command's wall time and, on Linux, the peak memory of its processes."""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class ProcessResult(NamedTuple):
    seconds: float
    stdout: str
    peak_megabytes: dict[str, int]  # the peak of the driver's Python, of the JVM, and of the largest worker


def run_command(*command: str | Path, sample_memory: bool = False) -> ProcessResult:
    """Run `command` and return its wall time, output and, if `sample_memory`, peak memory by process role.

    Raises SystemExit if the exit code is not 0.
    """
    peaks = {"driver": 0, "JVM": 0, "worker": 0}
    with tempfile.TemporaryFile("w+") as stdout_file, tempfile.TemporaryFile("w+") as stderr_file:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout_file, stderr=stderr_file)
        while sample_memory and process.poll() is None:
            _sample_peak_memory(process.pid, "driver", peaks)
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
        exit_code, seconds = process.wait(), time.perf_counter() - started
        for file in (stdout_file, stderr_file):
            file.seek(0)
        if exit_code:
            raise SystemExit(
                f"{' '.join(map(str, command))} exited with code {exit_code}:\n{stderr_file.read()[-2000:]}"
            )
        return ProcessResult(seconds, stdout_file.read(), peaks)


def _sample_peak_memory(pid: int, role: str, peaks: dict[str, int]) -> None:
    """Update `peaks`, in megabytes by role, from the process `pid` and its descendants. `role` is that of `pid`."""
    with suppress(OSError, KeyError):  # the process has just ended
        status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        role = "JVM" if status["Name"].strip() == "java" else role
        if role == "JVM" or status["Name"].strip().startswith("python"):  # not a fork that still has the JVM's memory
            peaks[role] = max(peaks[role], int(status["VmHWM"].split()[0]) // 1024)
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                _sample_peak_memory(int(child), "driver" if role == "driver" else "worker", peaks)
