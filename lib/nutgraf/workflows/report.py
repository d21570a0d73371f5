"""The `report` job, which renders a finished run's report.html again. A local directory needs no JVM."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import UndefinedError

from nutgraf.errors import InputError
from nutgraf.outputs import read_run, read_versioned_json
from nutgraf.report.data import DIGEST_FILE, DIGEST_FORMAT_VERSION, REPORT_FILE
from nutgraf.report.page import render_report

if TYPE_CHECKING:
    from nutgraf.spark.runtime.filesystem import HadoopPath


def run_report(output_directory: Path | HadoopPath) -> Path | HadoopPath:
    """Write report.html from the run.json and digest.json in `output_directory`, and return its path.

    Raises InputError if either file is missing, damaged or of an unknown format version.
    """
    run = read_run(output_directory)
    digest = read_versioned_json(output_directory / DIGEST_FILE, DIGEST_FORMAT_VERSION)
    try:
        page = encode_report(run, digest)
    except (KeyError, TypeError, ValueError, UndefinedError) as error:
        raise InputError(
            f"run.json or {DIGEST_FILE} in {output_directory} has been changed ({error}); run the job again"
        ) from None
    (output_directory / REPORT_FILE).write_bytes(page)
    return output_directory / REPORT_FILE


def encode_report(run: Mapping[str, Any], digest: Mapping[str, Any]) -> bytes:
    """Return report.html as UTF-8 for `run` and `digest`, the contents of run.json and digest.json."""
    return render_report(run, digest).encode(errors="replace")  # a command-line argument can hold lone surrogates
