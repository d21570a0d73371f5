import os
import shutil
import subprocess
import sys

import pytest
from numba.core.codegen import get_host_cpu_features

from nutgraf.numeric.kernels import choose_portable_cpu

KERNEL_SOURCE = """
from nutgraf.numeric.kernels import kernel
from step import STEP
@kernel
def add_step(x):
    return x + STEP
"""


@pytest.fixture
def run_kernel(tmp_path):
    """Return a function that calls the kernel in a new process, and returns its result and its cache hit count."""

    def run_process(name, step=1, argument=1, is_zipped=False, setup="pass", **variables):
        directory = tmp_path / name
        directory.mkdir()
        (directory / "adding.py").write_text(KERNEL_SOURCE)
        (directory / "step.py").write_text(f"STEP = {step}")
        import_path = shutil.make_archive(directory, "zip", directory) if is_zipped else str(directory)
        code = (
            f"import pathlib, nutgraf.cache_directory as module; "
            f"module.PRECOMPILED_DIRECTORY = pathlib.Path({str(tmp_path / 'precompiled')!r}); "
            f"import sys; sys.path.insert(0, {import_path!r}); from adding import add_step; {setup}; "
            f"print(add_step({argument}), len(add_step.stats.cache_hits))"
        )
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")} | variables
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment, text=True).strip()

    return run_process


def test_kernel_cache_hits_after_move_and_misses_after_imported_constant_changes(run_kernel):
    assert [run_kernel("first"), run_kernel("moved"), run_kernel("changed", step=2)] == ["2 0", "2 1", "3 0"]


def test_kernel_is_compiled_and_cached_when_imported_from_zip(run_kernel):
    assert [run_kernel("first", is_zipped=True), run_kernel("second", is_zipped=True)] == ["2 0", "2 1"]


def test_kernel_runs_when_cache_write_fails(run_kernel, tmp_path):
    assert run_kernel("first", setup="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))") == "2 0"
    assert not list(tmp_path.rglob("*.nbc*"))


def test_kernel_cache_is_rewritten_when_file_is_empty(run_kernel, tmp_path):
    run_kernel("first")
    (cache_file,) = tmp_path.rglob("*.nb?")
    cache_file.write_bytes(b"")
    assert [run_kernel("second"), run_kernel("third")] == ["2 0", "2 1"]


def test_kernel_cache_files_do_not_collide_when_signatures_are_saved_independently(run_kernel, tmp_path):
    run_kernel("integer")
    (integer_file,) = tmp_path.rglob("*.nbc")
    hidden_file = integer_file.rename(tmp_path / "hidden")  # a concurrent writer does not see the other's file
    assert run_kernel("float", argument=0.5) == "1.5 0"
    hidden_file.replace(integer_file)
    assert [run_kernel("integer_again"), run_kernel("float_again", argument=0.5)] == ["2 1", "1.5 1"]


def test_kernel_cache_misses_after_an_imported_kernel_changes(tmp_path):
    header = "from nutgraf.numeric.kernels import kernel\n"
    (tmp_path / "outer.py").write_text(f"{header}from inner import get_step\nadd = kernel(lambda x: x + get_step())")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [sys.executable, "-B", "-c", "from outer import add; print(add(1))"]
    for step in (1, 2):
        (tmp_path / "inner.py").write_text(f"{header}get_step = kernel(lambda: {step})")
        assert int(subprocess.check_output(command, env=environment, cwd=tmp_path)) == 1 + step


def test_precompiled_kernel_loads_on_the_host_cpu_unless_another_user_can_write_it(run_kernel, tmp_path):
    cpu_name, features = choose_portable_cpu(get_host_cpu_features())
    run_kernel("portable", NUMBA_CPU_NAME=cpu_name, NUMBA_CPU_FEATURES=features)
    directory = (tmp_path / "cache/nutgraf").rename(tmp_path / "precompiled")
    for path in directory.rglob("*"):
        path.chmod(0o555)
    assert run_kernel("host") == "2 1"
    (kernel_file,) = directory.rglob("*.nbc")
    for index, path in enumerate((kernel_file, directory)):
        path.chmod(0o775)
        assert run_kernel(f"writable_{index}", XDG_CACHE_HOME=str(tmp_path / f"cache_{index}")) == "2 0"
        path.chmod(0o755)


def test_portable_cpu_needs_every_feature_of_its_level():
    features = "+avx,+avx2,+bmi,+bmi2,+cx16,+f16c,+fma,+lzcnt,+movbe,+popcnt,+sahf,+sse3,+sse4.1,+sse4.2,+ssse3,+xsave"
    assert choose_portable_cpu(f"{features},+avx512f,-amx-tile") == ("x86-64-v3", features)
    assert choose_portable_cpu(features.replace("+avx2", "-avx2")) == choose_portable_cpu("+neon") == ("generic", "")
