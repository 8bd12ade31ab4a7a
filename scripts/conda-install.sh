#!/bin/sh
# usage: conda-install.sh PREFIX PACKAGE...
# Installs conda-forge packages into a folder of their own.
set -eu
prefix=$1
shift

for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
        echo "Installing $* into $prefix with $installer" >&2
        "$installer" create --quiet --yes --prefix "$prefix" --override-channels \
            --channel conda-forge "$@" >&2
        exit
    fi
done

cat >&2 <<END
error: the build needs $*, and cannot fetch that by itself.
Do one of these, then run make again:
  - put micromamba, mamba or conda on PATH, and make installs what it needs into .deps/
  - install the Vulkan SDK 1.4.350 or later, and set VULKAN_SDK
  - install the named packages, in these versions or later, under /usr or /usr/local
docs/building.md has the details.
END
exit 1
