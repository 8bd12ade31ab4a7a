// A heap has no length, so the shader bounds that index. Each buffer in it has one.
// flags: --graphics-robust-access
// has: ArrayLength
// writes: 0 0 512
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(descriptor_heap, descriptor_stride = 64) buffer Source { float at[]; } sources[];

void main() {
  results[0] = uint(sources[min(pc.n1, 7)].at[pc.n7 * 1000]);
}
