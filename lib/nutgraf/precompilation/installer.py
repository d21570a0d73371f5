"""Runs the workloads in processes that compile for a baseline CPU, and installs what they cache."""

import os
import pkgutil
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from operator import call
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target

import nutgraf
from nutgraf.cache_directory import PRECOMPILED_DIRECTORY
from nutgraf.errors import InputError
from nutgraf.numeric.kernels import KERNEL_DIRECTORY_NAME, choose_portable_cpu
from nutgraf.numeric.machine import get_core_count
from nutgraf.precompilation.workloads import WORKLOAD_PHASES

_MAX_PROCESSES = 4  # more would mostly compile the same kernels


def install_kernels() -> None:
    """Compile the missing kernels into PRECOMPILED_DIRECTORY, and delete the outdated ones.

    This changes the environment variables of the process. Raises InputError if the installation is read-only.
    """
    if not os.access(PRECOMPILED_DIRECTORY.parent, os.W_OK):
        raise InputError(f"cannot write to {PRECOMPILED_DIRECTORY.parent}; run this as the user who installed nutgraf")
    _create_public_directory(PRECOMPILED_DIRECTORY)
    with TemporaryDirectory(dir=PRECOMPILED_DIRECTORY) as cache_home:
        _run_workloads(cache_home)
        cache_directory = Path(cache_home, "nutgraf")
        for source in sorted(cache_directory.rglob("*")):
            target = PRECOMPILED_DIRECTORY / source.relative_to(cache_directory)
            if source.is_dir():
                _create_public_directory(target)
            else:
                source.chmod(0o644)
                source.replace(target)
    stamps = {kernel._cache.stamp for kernel in find_kernels()}
    for directory in (PRECOMPILED_DIRECTORY / KERNEL_DIRECTORY_NAME).iterdir():
        if directory.name not in stamps:
            shutil.rmtree(directory)


def find_kernels() -> set[Any]:
    """Return every kernel, after importing each module that does not need an absent library, such as pyspark."""
    for module in pkgutil.walk_packages(nutgraf.__path__, "nutgraf."):
        if not module.name.endswith("__main__"):
            with suppress(ModuleNotFoundError):
                import_module(module.name)
    modules = [module for name, module in sys.modules.items() if name.startswith("nutgraf.")]
    return {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}


def _run_workloads(cache_home: str) -> None:
    """Run every workload in processes that compile for the baseline CPU and cache their files under `cache_home`."""
    cpu_name, features = choose_portable_cpu(cpu_target.target_context.codegen().magic_tuple()[2])
    os.environ.update(XDG_CACHE_HOME=cache_home, NUMBA_CPU_NAME=cpu_name, NUMBA_CPU_FEATURES=features)
    with ProcessPoolExecutor(min(get_core_count(), _MAX_PROCESSES), get_context("spawn")) as pool:
        for workloads in WORKLOAD_PHASES:
            list(pool.map(call, workloads))


def _create_public_directory(path: Path) -> None:
    """Create the directory `path` if needed, readable by all users and writable by its owner, whatever the umask."""
    path.mkdir(mode=0o755, exist_ok=True)
    path.chmod(0o755)
