// Arrays that share a binding overlap while they stay bound, too. A lone array needs nothing.
// flags: --legalize-hlsl --resource-heap=1:1 --resource-heap=1:2 --counter-heap=1:3
// has: OpDecorate %whole Aliased
// has: OpDecorate %signs Aliased
// has: OpDecorate %ups Aliased
// has: OpDecorate %downs Aliased
// lacks: OpDecorate %words Aliased
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 1) buffer Words { uint at[]; } words[];
layout(set = 1, binding = 2, r32ui) uniform uimage2D whole[];
layout(set = 1, binding = 2, r32i) uniform iimage2D signs[];
layout(set = 1, binding = 3) buffer Up { int value; } ups[];
layout(set = 1, binding = 3) buffer Down { int value; } downs[];

void main() {
  imageStore(whole[pc.n1], ivec2(0), uvec4(atomicAdd(ups[pc.n1].value, 1)));
  words[pc.n1].at[atomicAdd(downs[pc.n2].value, -1)] = imageLoad(signs[pc.n2], ivec2(0)).x;
}
