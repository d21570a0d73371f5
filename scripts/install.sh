#!/usr/bin/env bash
# Usage: scripts/install.sh ARGUMENTS OF `uv pip install`
# Installs with .venv's uv, at the pinned versions and from the package index that pip is configured to use.
# Excludes gensim, which scripts/setup.sh installs from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
index=${UV_DEFAULT_INDEX:-${PIP_INDEX_URL:-$(.venv/bin/python -m pip config get global.index-url 2>/dev/null || true)}}
if [[ -n $index ]]; then export UV_DEFAULT_INDEX=$index; fi
exec .venv/bin/python -m uv pip install --quiet --python .venv/bin/python --constraints conf/pins.txt \
    --excludes <(echo gensim) "$@" >&2
