#!/bin/sh
# usage: demo.sh SPVMEND OUTPUT_FOLDER
# Runs the main job on queues.spv, and shows what changed.
set -eu
spvmend=$1 out=$2
here=$(dirname "$0")
mkdir -p "$out"

echo "== $here/queues.hlsl"
sed -n '/^struct Inner/,$p' "$here/queues.hlsl"

echo
echo "== The main job"
set -- "$spvmend" "$here/queues.spv" --legalize-hlsl --descriptor-heap -O \
    --heap-report="$out/heaps.json" -o "$out/shader.spv"
echo "$*"
"$@"

# DXC's raw output is not valid SPIR-V yet.
"$spvmend" --emit-text --skip-validation "$here/queues.spv" -o "$out/before.spvasm"
"$spvmend" --emit-text "$out/shader.spv" -o "$out/after.spvasm"

row() {
    printf '%-36s %6s %6s\n' "$@"
}

count() {
    row "$1" "$(grep -cE "$2" "$out/before.spvasm")" "$(grep -cE "$2" "$out/after.spvasm")"
}

echo
echo "== What changed"
row '' before after
row bytes "$(wc -c <"$here/queues.spv")" "$(wc -c <"$out/shader.spv")"
count 'function calls' 'OpFunctionCall'
count 'variables that hold a buffer' 'OpVariable %_ptr_(Function|Private)__ptr_'
count 'emulated heap arrays' 'OpDecorate %ResourceDescriptorHeap.* Binding'
count 'native resource heaps' 'BuiltIn ResourceHeapEXT'

echo
echo "== The code that is left"
sed -n '/= OpFunction /,$p' "$out/after.spvasm"

echo
echo "== $out/heaps.json tells the application what to set up"
cat "$out/heaps.json"
echo
echo "Both listings are in $out. 'make demo-vulkan' runs the shader."
