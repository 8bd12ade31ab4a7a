// Marked, marked before arithmetic, marked before a call, and merged by a branch.
// flags: -O --descriptor-heap --trust-uniform-indices --resource-heap=1:1:1 --resource-heap=1:12:12
// lacks: OpDecorate %\w+ (Non)?Uniform$
// writes: 0 0 0x43808000
// writes: 0 1 0x44004000
// writes: 0 2 0x45401000
// writes: 0 3 0x44004000
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Words { uint at[]; } buffers[];
layout(set = 1, binding = 12) uniform texture2D textures[];

uint fetch(uint i) { return floatBitsToUint(texelFetch(textures[i], ivec2(0), 0).x); }

void main() {
  uint t = gl_LocalInvocationIndex;
  results[0] = buffers[nonuniformEXT(t)].at[0];
  results[1] = buffers[nonuniformEXT(t) + 1].at[0];
  results[2] = fetch(nonuniformEXT(t));
  uint merged = pc.n1;
  if (t != 0) merged = atomicAdd(results[4], 1);
  results[3] = buffers[merged].at[0];
}
