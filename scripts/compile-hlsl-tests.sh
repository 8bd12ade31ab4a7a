#!/bin/sh
# usage: DXC=PROGRAM compile-hlsl-tests.sh FILE.hlsl...
# Writes the module of each pass test beside its source, with the options on its `// dxc:` line.
set -eu
: "${DXC:?must name the compiler}"
world=$(cd "$(dirname "$0")/../test/corpus/sources" && pwd)

for source; do
    name=$(basename "$source" .hlsl)
    # Debug information holds the command line, so its paths are relative.
    (
        cd "$(dirname "$source")"
        sed -n 's|^// dxc: ||p' "$name.hlsl" |
            xargs "$DXC" -spirv -fcgl -Vd -I "$(realpath --relative-to=. "$world")" "$name.hlsl" -Fo "$name.spv"
    )
done
