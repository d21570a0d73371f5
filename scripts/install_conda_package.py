"""Installs Python or gensim from conda-forge, for scripts/setup.sh.

Usage: install_conda_package.py PREFIX PYTHON_VERSION [GENSIM_VERSION]

Without GENSIM_VERSION, PREFIX receives the interpreter. With it, PREFIX receives only gensim and its C++ runtime.
This script runs before the project's Python is available, so it must stay compatible with Python 3.10.
"""

import asyncio
import sys

import rattler

# gensim's Python dependencies come from PyPI, at the pinned versions.
GENSIM_PACKAGES = {"gensim", "libcxx", "libgcc", "libstdcxx"}


async def install_packages(prefix: str, python_version: str, gensim_version: str | None = None) -> None:
    abi_tag = "cp" + python_version.replace(".", "")  # excludes the free-threaded build
    specs = [f"python {python_version}.* *_{abi_tag}"]
    if gensim_version:
        specs.append(f"gensim =={gensim_version}")
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    if gensim_version:
        records = [record for record in records if record.name.normalized in GENSIM_PACKAGES]
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install_packages(*sys.argv[1:]))
    except Exception as error:  # rattler's exceptions have no common base class
        sys.exit(f"nutgraf: conda-forge: {error}")
