"""The Spark session of a command. Every property here is a default: a user's or site's value overrides it."""

import logging
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from glob import glob
from itertools import chain
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from nutgraf.errors import JobError
from nutgraf.numeric.machine import get_core_count, get_memory_bytes
from nutgraf.spark.runtime.errors import SPARK_ERRORS, translate_spark_error

# Below this size the JVM's optimizing compiler takes a third or more of its CPU time, more than it saves.
MAX_SMALL_INPUT_BYTES = 2**30
_C1_COMPILER_FLAGS = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m"
# On few cores the default collector's own threads cost more than they save. A user's collector flag overrides this.
_SERIAL_COLLECTOR_FLAG, _MAX_SERIAL_COLLECTOR_CORES = "-XX:+NeverActAsServerClassMachine", 4
DEFAULT_PROPERTIES = {
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
    # Spark buffers this many rows, whatever their size, outside its memory accounting; an article may be megabytes.
    "spark.sql.windowExec.buffer.in.memory.threshold": "64",
    "spark.sql.execution.arrow.maxBytesPerBatch": "4m",
    # Spark already runs one Python worker per core.
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    "spark.executorEnv.MKL_NUM_THREADS": "1",
    "spark.executorEnv.NUMBA_NUM_THREADS": "1",
    "spark.executorEnv.TOKENIZERS_PARALLELISM": "false",
}
LOCAL_PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    # Rows are buffered while Python parses their dates; Spark's larger defaults double the garbage collection time.
    "spark.sql.files.maxPartitionBytes": "32m",
    "spark.buffer.pageSize": "4m",
    "spark.sql.shuffle.partitions": str(max(8, 4 * get_core_count())),
}
# By default Spark splits files among the cores registered so far, and executors are requested only for pending tasks.
_DYNAMIC_ALLOCATION_PROPERTIES = {"spark.sql.files.minPartitionNum": "200"}


@contextmanager
def open_session(name: str, inputs: Sequence[str] = ()) -> Iterator[SparkSession]:
    """Yield a session of this process's SparkContext, or else of a new one for the job `name`, stopped afterwards.

    The size of `inputs`, the paths to be read, determines whether a new JVM is tuned for a short run. Spark's errors
    are raised as a one-line JobError or InputError. The JVM's output goes to a log file, kept only after a JobError.
    """
    has_context = SparkContext._active_spark_context is not None  # whichever thread created it
    active_session = (SparkSession.getActiveSession() or SparkSession.builder.getOrCreate()) if has_context else None
    log_path = None if SparkContext._gateway else _launch_jvm(is_small_input(inputs))
    try:
        with nullcontext(active_session) if active_session else _create_session(name) as spark:
            yield spark
    except SPARK_ERRORS as error:
        translated_error = translate_spark_error(error)
        if log_path and isinstance(translated_error, JobError):
            with log_path.open("a", encoding="utf-8") as file:
                print(error, file=file)
            translated_error, log_path = JobError(f"{translated_error} (Spark's log is {log_path})"), None
        raise translated_error from error
    finally:
        if log_path:
            log_path.unlink(missing_ok=True)


def is_small_input(inputs: Sequence[str]) -> bool:
    """Return whether the paths or globs `inputs` all exist locally and total at most MAX_SMALL_INPUT_BYTES.

    This runs before the JVM starts, so it cannot use Spark's file listing.
    """
    total_bytes = 0
    for input_path in inputs:
        path = input_path.removeprefix("file:")
        matches = [Path(match) for match in ([path] if os.path.exists(path) else glob(path))]
        if not matches:
            return False
        for file in chain(matches, *(match.rglob("*") for match in matches)):
            total_bytes += file.stat().st_size if file.is_file() else 0
            if total_bytes > MAX_SMALL_INPUT_BYTES:
                return False
    return True


def _launch_jvm(is_short_run: bool) -> Path | None:
    """Start the JVM, tuned for start-up time if `is_short_run`, and return the path of its log file.

    Return None under spark-submit, whose JVM is already running. Raises JobError if Java is missing or fails to start.
    """
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        SparkContext._ensure_initialized()
        return None
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise JobError("Spark needs Java 17 or later: install it (on Debian, default-jre-headless) or set JAVA_HOME")
    _set_jvm_environment(is_short_run)
    with tempfile.NamedTemporaryFile(prefix="nutgraf-", suffix=".log", delete=False) as file:
        log_path = Path(file.name)
        try:
            gateway = launch_gateway(popen_kwargs={"stdout": file, "stderr": file})
        except SPARK_ERRORS:
            lines = log_path.read_text(errors="replace").splitlines()
            causes = [line for line in lines if line.strip() and not line.startswith(("WARNING", "\t"))]
            raise JobError(f"Spark did not start: {' '.join(causes[:2])} (its log is {log_path})") from None
    SparkContext._ensure_initialized(gateway=gateway)
    return log_path


def _set_jvm_environment(is_short_run: bool) -> None:
    """Set the environment variables for a new JVM: its heap size and, if `is_short_run`, compiler and GC flags."""
    # The one way to give a heap size that --driver-memory and spark-defaults.conf still override.
    os.environ.setdefault("SPARK_DRIVER_MEMORY", f"{_choose_heap_megabytes()}m")
    if is_short_run:
        collector_flag = _SERIAL_COLLECTOR_FLAG if get_core_count() <= _MAX_SERIAL_COLLECTOR_CORES else ""
        os.environ["SPARK_SUBMIT_OPTS"] = (
            f"{_C1_COMPILER_FLAGS} {collector_flag} {os.environ.get('SPARK_SUBMIT_OPTS', '')}"
        )
    try:
        socket.getaddrinfo(socket.gethostname(), None)
    except OSError:  # an offline machine may not resolve its own host name, and Spark would not start
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")


def _choose_heap_megabytes() -> int:
    """Return the driver's heap size: 1 GB per core plus 1 GB, at most a third of the memory, and at least 1 GB.

    It grows with the core count because in local mode the driver is also every executor.
    """
    return max(1024, min(1024 * (get_core_count() + 1), get_memory_bytes() // 2**20 // 3))


@contextmanager
def _create_session(name: str) -> Iterator[SparkSession]:
    """Yield a new session for the job `name`, and stop it afterwards.

    Python logging is disabled in the block. On the main thread, Python's default SIGINT handler is restored.
    """
    spark = SparkSession.builder.config(conf=_build_spark_conf(name)).getOrCreate()
    if threading.current_thread() is threading.main_thread():
        # PySpark's own handler calls the JVM re-entrantly, during the call that it interrupts.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    logging.disable(logging.ERROR)  # py4j and PySpark log the trace of an error that they then raise
    try:
        yield spark
    finally:
        with suppress(*SPARK_ERRORS):  # stopping a dead JVM must not mask the original error
            spark.stop()
        logging.disable(logging.NOTSET)


def _build_spark_conf(name: str) -> SparkConf:
    """Return the user's Spark configuration, with an application name for the job `name` and defaults added.

    The user's own application name takes precedence. In local mode, PYSPARK_PYTHON is set if it is unset.
    """
    conf = SparkConf()
    defaults = DEFAULT_PROPERTIES
    if conf.get("spark.app.name", "pyspark-shell") == "pyspark-shell":
        conf.setAppName(f"nutgraf {name}")
    # Spark's own default master is local mode on all cores, so none is ever set here.
    if conf.get("spark.master", "local").startswith("local"):
        defaults = DEFAULT_PROPERTIES | LOCAL_PROPERTIES
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if conf.get("spark.dynamicAllocation.enabled", "").lower() == "true":
        defaults = defaults | _DYNAMIC_ALLOCATION_PROPERTIES
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    return conf
