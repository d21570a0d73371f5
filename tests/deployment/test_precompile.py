"""`nutgraf precompile` on a copy of the package, which reuses the kernels that set-up compiled."""

import os
import shutil
import subprocess
import sys

LIST_MISSING_KERNELS = """
from nutgraf.precompilation.installer import PRECOMPILED_DIRECTORY, find_kernels
for kernel in find_kernels():
    if not any(PRECOMPILED_DIRECTORY.glob(f"kernels/{kernel._cache.stamp}/*.{kernel.__name__}-*")):
        print(kernel.__name__)
"""
SUMMARIZE_EXAMPLES = """
import sys, nutgraf, pandas as pd
articles = pd.read_json(sys.argv[1], lines=True).drop(columns="cluster_id")
print(nutgraf.summarize_stories(articles, workers=1).to_json())
"""


def test_precompile_covers_the_kernels_and_a_moved_copy_compiles_nothing(checkout, tmp_path):
    def run_python(directory, *arguments):
        variables = {"PYTHONPATH": str(directory), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, *arguments], env=os.environ | variables, text=True)

    package = shutil.copytree(checkout / "lib/nutgraf", tmp_path / "lib/nutgraf")
    outdated_directory = package / "_precompiled/kernels/outdated"
    outdated_directory.mkdir(parents=True)
    run_python(package.parent, "-m", "nutgraf", "precompile")
    assert not outdated_directory.exists()

    moved_directory = package.parent.rename(tmp_path / "moved")
    # If a job uses another kernel in this list, add a call to precompilation/workloads.py.
    assert run_python(moved_directory, "-c", LIST_MISSING_KERNELS).split() == ["compute_step_features"]
    assert '"ok"' in run_python(moved_directory, "-c", SUMMARIZE_EXAMPLES, checkout / "examples/articles.jsonl")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
