#!/usr/bin/env bash
# Usage: [PYTHON=INTERPRETER] scripts/setup.sh [EXTRA...]
# Installs nutgraf into .venv at the versions in conf/pins.txt, with any extras (dev, gensim, html).
# gensim is always attempted; failing to install it is an error only when it is named.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
conda_python=$root/.venv-python
required_version=$(<"$root/.python-version")

exit_with_error() {
    echo "nutgraf: $*" >&2
    exit 1
}

# resolve_python COMMAND OPERATOR VERSION: prints the base interpreter of COMMAND, if its minor version satisfies
# OPERATOR VERSION and it can create a virtual environment. Runs in /, because .python-version redirects pyenv shims.
resolve_python() {
    local executable
    executable=$(command -v "$1") || return 1
    [[ $executable == /* ]] || executable=$PWD/$executable
    (cd / && "$executable" -c "import ensurepip, os, sys
sys.exit(1) if not sys.version_info[:2] $2 (${3/./,}) else print(os.path.realpath(sys._base_executable))") 2>/dev/null
}

get_minor_version() { "$1" -Sc 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null; }
get_pin() { grep -o "^$1==[^ ]*" conf/pins.txt; }

# find_python OPERATOR VERSION
find_python() {
    local candidate
    for candidate in "python$required_version" python3 "$conda_python/bin/python" \
        "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.*[0-9]/bin/python /usr/bin/python3; do
        resolve_python "$candidate" "$@" && return
    done
    return 1
}

install_python() (
    bootstrap_python=$(find_python '>=' 3.10) || exit 1
    echo "nutgraf: installing Python $required_version from conda-forge into $conda_python" >&2
    bootstrap_venv=$(mktemp -d)
    trap 'rm -rf "$bootstrap_venv"' EXIT
    "$bootstrap_python" -m venv "$bootstrap_venv" &&
        "$bootstrap_venv/bin/python" -m pip install --quiet --disable-pip-version-check "$(get_pin py-rattler)" &&
        "$bootstrap_venv/bin/python" scripts/install_conda_package.py "$conda_python" "$required_version"
)

# PyPI's gensim has no wheel for Python 3.14, and its source distribution does not compile.
install_gensim() {
    local version pin
    version=$(get_minor_version "$venv/bin/python")
    pin=$(get_pin gensim)
    scripts/install.sh --requirements pyproject.toml --extra gensim py-rattler &&
        "$venv/bin/python" scripts/install_conda_package.py "$venv/conda-forge" "$version" "${pin#*==}" &&
        echo "$venv/conda-forge/lib/python$version/site-packages" >"$venv/lib/python$version/site-packages/gensim.pth" &&
        "$venv/bin/python" -c 'import gensim'
}

# .venv matches PYTHON if that is set, else the version that an earlier PYTHON selected, else .python-version.
has_expected_python() {
    local version
    version=$(get_minor_version "$venv/bin/python") || return 1
    if [[ -n $python ]]; then
        [[ $version == "$(get_minor_version "$python")" ]]
    else
        [[ $version == "$required_version" ]] ||
            { [[ -f $venv/.custom-python ]] && resolve_python "$venv/bin/python" '>=' "$required_version" >/dev/null; }
    fi
}

is_installed() {
    local component
    for component in "$@"; do
        [[ $(cat "$venv/.installed-$component" 2>/dev/null) == "$checksum" ]] || return 1
    done
}

python=
if [[ -n ${PYTHON:-} ]]; then
    python=$(resolve_python "$PYTHON" '>=' "$required_version") ||
        exit_with_error "PYTHON=$PYTHON is not Python $required_version or later with the venv and ensurepip modules"
fi
cd "$root"
checksum=$({ echo "$root"; cat .python-version pyproject.toml conf/pins.txt; } | cksum)
is_installed nutgraf "$@" && has_expected_python && exit 0

# Serializes concurrent first runs.
mkdir -p "$venv"
exec 9>"$venv/.setup-lock"
if command -v flock >/dev/null; then flock 9; fi
is_installed nutgraf "$@" && has_expected_python && exit 0

echo "nutgraf: setting up $venv; this happens once" >&2
if ! has_expected_python; then
    python=${python:-$(find_python == "$required_version" || { install_python >&2 && find_python == "$required_version"; })} ||
        exit_with_error "cannot find or install Python $required_version; install it with its venv module" \
            "(on Debian, python3-venv), or set PYTHON to its path"
    for extra in dev html; do
        if [[ -f $venv/.installed-$extra ]]; then set -- "$@" "$extra"; fi
    done
    find "$venv/" -mindepth 1 -maxdepth 1 ! -name .setup-lock -exec rm -rf {} +
    "$python" -m venv "$venv" >&2
    if [[ -n ${PYTHON:-} ]]; then touch "$venv/.custom-python"; fi
fi
if ! "$venv/bin/python" -m uv --version >/dev/null 2>&1; then
    "$venv/bin/python" -m ensurepip >/dev/null
    "$venv/bin/python" -m pip install --quiet --quiet --disable-pip-version-check "$(get_pin uv)" >&2
fi

extra_options=()
for extra in "$@"; do extra_options+=(--extra "$extra"); done
scripts/install.sh --requirements pyproject.toml ${extra_options[@]+"${extra_options[@]}"}
if [[ $(cat "$venv"/lib/*/site-packages/*nutgraf*.pth 2>/dev/null) != "$root/lib" || ! -x $venv/bin/nutgraf ]]; then
    scripts/install.sh --no-deps --reinstall --editable .
fi
if is_installed gensim || install_gensim >&2; then
    set -- "$@" gensim
elif [[ " $* " == *" gensim "* ]]; then
    exit_with_error "cannot install gensim from conda-forge, which has builds for Python $required_version"
else
    echo "nutgraf: continuing without gensim, which only embed and --vectors need; to retry: scripts/setup.sh gensim" >&2
fi
# This imports every module, so it also writes their bytecode, without which imports are four times slower.
PYTHONDONTWRITEBYTECODE= "$venv/bin/python" -m nutgraf precompile || echo "nutgraf: kernels will compile on first use" >&2
for component in nutgraf "$@"; do echo "$checksum" >"$venv/.installed-$component"; done
