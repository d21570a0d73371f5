"""The `export` job, which writes a finished run's stories to one ranked file. A local directory needs no JVM."""

from pathlib import Path
from tempfile import TemporaryDirectory

from nutgraf.errors import InputError
from nutgraf.export import load_writer
from nutgraf.export.edition import Edition
from nutgraf.export.reading import read_edition
from nutgraf.outputs import OutputPath, read_run
from nutgraf.settings.export import ExportSettings


def run_export(output_directory: OutputPath, file: Path, settings: ExportSettings) -> Edition:
    """Write the stories of `output_directory` to the local `file`, in the format of its suffix, and return them.

    An existing `file` is replaced once the new one is complete. Raises InputError if the format is unknown, the run
    cannot be read, or `file` belongs to the run.
    """
    write_edition = load_writer(file)
    _check_target(output_directory, file)
    edition = read_edition(output_directory, settings.top)
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".nutgraf-", dir=file.parent) as directory:
        write_edition(edition, temporary_file := Path(directory, file.name))
        temporary_file.replace(file)
    return edition


def _check_target(output_directory: OutputPath, file: Path) -> None:
    """Raise InputError if `file` is a directory, an input of the run in `output_directory`, or part of its result."""
    run, target = read_run(output_directory), file.resolve()
    results = [Path(str(output_directory), name).resolve() for name in run["files"]]
    inputs = [Path(entry["path"].removeprefix("file:")).resolve() for entry in run["inputs"]]
    is_input = target.exists() and any(map(target.is_relative_to, inputs))
    if is_input or any(map(target.is_relative_to, results)):
        raise InputError(f"{file} is part of the {'input' if is_input else 'result'} of that run; name another file")
    if target.is_dir():
        raise InputError(f"{file} is a directory; name a file")
