#!/usr/bin/env bash
# Usage: scripts/test.sh [PYTEST ARGUMENTS]
# Sets up what is missing and runs the tests. The slow ones in tests/deployment run only when they are named.
set -euo pipefail
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE
scripts/setup.sh dev gensim
scripts/setup-java.sh
exec .venv/bin/python -m pytest --ignore=tests/deployment "$@"
