// glslang: -g0
// flags: --descriptor-heap --resource-heap=1:1:1 --heap-counters=adjacent
// warning: --counter-heap=1:33
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Words { uint at[]; } buffers[];
layout(set = 1, binding = 33) buffer Counter { int value; } counters[];

void main() {
  buffers[pc.n1].at[atomicAdd(counters[pc.n1].value, 1)] = 7;
}
