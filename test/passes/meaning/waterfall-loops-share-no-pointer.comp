// The first loop's arm dominates the second, but its index is uniform only there.
// flags: -O
// count 2: OpAccessChain \S+ %pictures
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D pictures[4];
layout(binding = 1) buffer Data { vec4 results[8]; };

void main() {
  uint pick = gl_LocalInvocationIndex & 3;
  vec4 sum;
  for (;;)
    if (subgroupBroadcastFirst(pick) == pick) {
      sum = textureLod(pictures[pick], vec2(0), 0);
      break;
    }
  for (;;)
    if (subgroupBroadcastFirst(pick) == pick) {
      sum += textureLod(pictures[pick], sum.xy, 0);
      break;
    }
  results[gl_LocalInvocationIndex] = sum;
}
