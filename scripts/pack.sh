#!/usr/bin/env bash
# Usage: scripts/pack.sh
# Packs nutgraf and its libraries for the workers of a Spark cluster, unless nothing has changed, and prints the
# archive's path. Spark provides pyspark; the workers provide a Python of the same minor version.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
python=.venv/bin/python

extras=()
# In cluster deploy mode the driver runs from the archive, so it needs gensim too.
gensim_directory=$($python -c 'import gensim; print(gensim.__path__[0])' 2>/dev/null || true)
if [[ -n $gensim_directory ]]; then extras+=(--extra gensim); fi
version=$($python -c 'import sys; print("%d.%d" % sys.version_info[:2])')
interpreter=$($python -c 'import os, sys; print(os.path.realpath(sys.executable))')
checksum=$({
    echo "$interpreter $version ${extras[*]-}"
    find lib/nutgraf pyproject.toml conf/pins.txt scripts/pack.sh -type f ! -path '*/__pycache__/*' ! -path '*/_precompiled/*' \
        -exec cksum {} + | sort
} | cksum)
archive=$PWD/dist/environment-${checksum%% *}.tar.gz

if [[ ! -f $archive ]]; then
    echo "nutgraf: packing $archive; this happens once for each change" >&2
    mkdir -p dist
    staging_directory=$(mktemp -d "$PWD/dist/packing.XXXXXX")
    trap 'rm -rf "$staging_directory"' EXIT
    mkdir -p "$staging_directory/environment/bin"
    printf 'pyspark\npy4j\n' >"$staging_directory/excludes.txt"
    # With hard links to uv's cache, a concurrent install changes ctimes and tar fails.
    UV_LINK_MODE=copy scripts/install.sh --target "$staging_directory/environment/lib" \
        --excludes "$staging_directory/excludes.txt" \
        --requirements pyproject.toml ${extras[@]+"${extras[@]}"}
    if [[ -n $gensim_directory ]]; then
        cp -R "$gensim_directory" "$gensim_directory"-*.dist-info "$staging_directory/environment/lib/"
    fi
    # Every executor unpacks the archive, and these are half of its files.
    rm -rf "$staging_directory"/environment/lib/{{numba,pandas,pyarrow,scipy/*}/tests,gensim/test,pyarrow/include}
    cp -R lib/nutgraf "$staging_directory/environment/lib/"
    # -S excludes the worker's site-packages, which may be built against another NumPy.
    cat >"$staging_directory/environment/bin/python" <<LAUNCHER
#!/bin/sh
export PYTHONPATH="\$(cd "\$(dirname "\$0")/../lib" && pwd)\${PYTHONPATH:+:\$PYTHONPATH}"
for python in "\${NUTGRAF_WORKER_PYTHON:-$interpreter}" python$version python3; do
    "\$python" -S -c 'import sys; sys.exit(not sys.version.startswith("$version."))' 2>/dev/null &&
        exec "\$python" -S "\$@"
done
echo "RuntimeError: this worker has no Python $version; set spark.executorEnv.NUTGRAF_WORKER_PYTHON to its path" >&2
exit 1
LAUNCHER
    chmod +x "$staging_directory/environment/bin/python"
    # Executors then need to compile neither kernels nor the bytecode of what nutgraf imports.
    env -u PYTHONDONTWRITEBYTECODE -u PYTHONPATH "$staging_directory/environment/bin/python" -m nutgraf precompile
    tar -C "$staging_directory/environment" -cf - . | gzip -1 >"$staging_directory/archive"
    mv "$staging_directory/archive" "$archive"
fi
echo "$archive"
