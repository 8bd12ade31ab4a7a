#!/bin/sh
# usage: find-dependencies.sh headers|tools PRIVATE_PREFIX PACKAGE
# Prints make variables that locate SPIRV-Headers or SPIRV-Tools. A copy counts only if it knows
# descriptor heaps. If there is none, PACKAGE is installed into PRIVATE_PREFIX.
set -eu
subject=$1 private=$2 package=$3

knows_heaps() {
    grep -qs DescriptorHeapEXT "$1"
}

describe_headers() {
    knows_heaps "$1/include/spirv/unified1/spirv.core.grammar.json" || return
    echo "SPIRV_HEADERS_INCLUDE := $1/include"
}

describe_tools() {
    [ -f "$1/include/spirv-tools/libspirv.h" ] || return
    for name in libSPIRV-Tools.a libSPIRV-Tools-shared.so; do
        for library in "$1/lib/$name" "$1/lib64/$name" "$1/lib/$(uname -m)-linux-gnu/$name"; do
            if knows_heaps "$library"; then
                echo "SPIRV_TOOLS_PREFIX := $1"
                echo "SPIRV_TOOLS_LIBRARY := $library"
                return
            fi
        done
    done
    return 1
}

for prefix in "${SPIRV_PREFIX:-}" "${VULKAN_SDK:-}" /usr/local /usr "$private"; do
    if [ -n "$prefix" ] && "describe_$subject" "$prefix"; then
        exit
    fi
done
"$(dirname "$0")/conda-install.sh" "$private" "$package"
"describe_$subject" "$private"
