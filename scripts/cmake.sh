#!/bin/sh
# usage: cmake.sh PRIVATE_PREFIX ARGUMENT...
# Runs CMake 3.21 or later: the one on PATH, or else one that it installs into PRIVATE_PREFIX.
set -eu
private=$1
shift

if cmake --version 2>/dev/null | grep -Eq 'version (3\.(2[1-9]|[3-9][0-9])|[4-9]|[1-9][0-9])\.'; then
    exec cmake "$@"
fi
[ -x "$private/bin/cmake" ] || "$(dirname "$0")/conda-install.sh" "$private" 'cmake>=3.21'
exec "$private/bin/cmake" "$@"
