#!/usr/bin/env bash
# Usage: scripts/pin.sh [--upgrade | --upgrade-package NAME]
# Regenerates conf/pins.txt from pyproject.toml, for every supported Python. Only the options upgrade versions.
set -euo pipefail
cd "$(dirname "$0")/.."
printf '%s\n' uv py-rattler | .venv/bin/python -m uv pip compile pyproject.toml - --all-extras --universal --python-version 3.14 \
    --no-annotate --custom-compile-command scripts/pin.sh --quiet --output-file conf/pins.txt "$@"
