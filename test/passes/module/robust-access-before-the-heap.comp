// The array loses its length in the heap, so its index is clamped first, wherever the flag stands.
// flags: --graphics-robust-access --descriptor-heap --resource-heap=1:0
// flags: --descriptor-heap --resource-heap=1:0 -O --graphics-robust-access
// has: OpBufferPointerEXT
// count 1: SClamp
// writes: 1 0 7
#version 460
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Data { uint word; } buffers[2];

void main() { buffers[pc.n7].word = 7; }
