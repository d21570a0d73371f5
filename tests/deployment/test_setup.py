"""scripts/setup.sh in a copy of the checkout, with real package installs."""

import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def project(checkout, tmp_path):
    for name in ("conf", "examples", "jobs", "lib", "scripts"):
        shutil.copytree(checkout / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".python-version", "README.md", "pyproject.toml", "spark-submit.sh"):
        shutil.copy(checkout / name, tmp_path)
    return tmp_path


def run_script(project, script, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHON"} | variables
    command = [project / script, *arguments]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=900)


def test_an_outdated_venv_is_rebuilt_and_summarize_runs_although_conda_forge_fails(project):
    old_python = project / ".venv/bin/python"
    old_python.parent.mkdir(parents=True)
    old_python.write_text("#!/bin/sh\necho 3.13\n")
    old_python.chmod(0o755)
    (project / ".venv/lib/python3.13").mkdir(parents=True)
    (project / "scripts/install_conda_package.py").write_text("raise SystemExit('connection refused')")

    arguments = ["summarize", "examples/articles.jsonl", "out"]
    result = run_script(project, "spark-submit.sh", "--master", "local[1]", "--", *arguments, PYTHON=sys.executable)
    assert result.returncode == 0, result.stderr
    assert "compiling kernels" in result.stderr and "will compile on first use" not in result.stderr
    assert "continuing without gensim" in result.stderr
    assert (project / "out/report.html").stat().st_size
    assert not (project / ".venv/lib/python3.13").exists()

    result = run_script(project, "spark-submit.sh", "embed", "examples/articles.jsonl", "vectors")
    assert result.returncode == 2 and "embed needs gensim" in result.stderr
    assert "setting up" not in result.stderr

    result = run_script(project, "scripts/setup.sh", "gensim")
    assert result.returncode == 1 and "cannot install gensim" in result.stderr


def test_an_invalid_python_variable_is_an_error_and_deletes_nothing(project):
    (project / ".venv/lib").mkdir(parents=True)
    result = run_script(project, "scripts/setup.sh", PYTHON="false")
    assert result.returncode == 1 and "PYTHON=false is not Python 3.14 or later" in result.stderr
    assert (project / ".venv/lib").exists()
