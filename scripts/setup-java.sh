#!/usr/bin/env bash
# Checks for Java 17 or later. With root privileges, installs Debian's headless JRE; otherwise prints the install command.
set -euo pipefail

has_java() {
    local version_output
    version_output=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1) || return 1
    [[ $version_output =~ version\ \"([0-9]+) ]] && ((BASH_REMATCH[1] >= 17))
}
has_java && exit 0

if [[ -n ${JAVA_HOME:-} ]]; then
    hint="JAVA_HOME ($JAVA_HOME) has no such version; unset it or set it to a newer JDK"
elif command -v apt-get >/dev/null; then
    sudo_prefix=
    ((EUID == 0)) || sudo_prefix="sudo -n"
    if $sudo_prefix true 2>/dev/null; then
        echo "nutgraf: installing Java (default-jre-headless)" >&2
        $sudo_prefix apt-get update -qq >&2 || true
        $sudo_prefix env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y default-jre-headless >/dev/null || true
        has_java && exit 0
    fi
    hint="run: sudo apt-get install default-jre-headless"
elif command -v brew >/dev/null; then
    hint="run: brew install --cask temurin@17"
else
    hint="install your system's OpenJDK, or set JAVA_HOME"
fi
echo "nutgraf: Spark needs Java 17 or later; $hint" >&2
exit 1
