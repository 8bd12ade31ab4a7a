// Element 1 of an array that starts at slot 2 is the counter of buffer 3, which starts at 11.
// flags: --descriptor-heap --counter-heap=1:34:2 --heap-counters=adjacent
// flags: --descriptor-heap --counter-heap=1:34:2 --heap-counters=adjacent --resource-heap-stride=256 -O
// flags: --descriptor-heap --counter-heap=1:34:2 --heap-counters=offset:48
// flags: --descriptor-heap --counter-heap=1:34:2 --heap-counters=table:31
// flags: --descriptor-heap --counter-heap=1:34:2 --heap-counters=table:31 -O
// count 1: Binding
// writes: 0 0 11
// writes: 35 0 12
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 34) buffer Counter { int value; } counters[];

void main() {
  results[0] = atomicAdd(counters[pc.n1].value, 1);
}
