import os
import subprocess
import sys
import zipfile
from pathlib import Path

import nutgraf
from nutgraf.cache_directory import PRECOMPILED_DIRECTORY

TEXTS = ["A dam burst above the town on Monday. Three villages were flooded.", "The dam flooded three villages."]


def test_summarize_gives_same_text_when_imported_from_zip(tmp_path):
    package_directory, archive_path = Path(nutgraf.__file__).parent, tmp_path / "nutgraf.zip"
    with zipfile.ZipFile(archive_path, "w") as archive:
        for path in package_directory.rglob("*"):
            if {"__pycache__", PRECOMPILED_DIRECTORY.name}.isdisjoint(path.parts):
                archive.write(path, path.relative_to(package_directory.parent))
    expected = f"{archive_path}/nutgraf/__init__.py\n{nutgraf.summarize(TEXTS).text}\n"
    code = (
        "import pathlib, nutgraf.cache_directory as module; "  # reusing the precompiled kernels saves half a minute
        f"module.PRECOMPILED_DIRECTORY = pathlib.Path({str(PRECOMPILED_DIRECTORY)!r}); "
        f"import nutgraf; print(nutgraf.__file__); print(nutgraf.summarize({TEXTS}).text)"
    )
    environment = os.environ | {"PYTHONPATH": str(archive_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == expected
