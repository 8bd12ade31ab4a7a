// The buffer's index is uniform only inside the loop. So the buffer must be read there, or else be marked NonUniform (VUID 10149).
// flags: -O
// lacks: (?s)OpLoad %v4float.*OpAccessChain %\S*_Uniform_
// has: OpVariable \S+ Function
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform Palette { vec4 colours[4]; } palettes[4];
layout(binding = 1) buffer Data { uvec2 picks[8]; vec4 results[8]; };

void main() {
  uvec2 pick = picks[gl_LocalInvocationIndex] & 3;
  vec4 colours[4];
  for (;;) {
    uint first = subgroupBroadcastFirst(pick.x);
    if (first == pick.x) {
      colours = palettes[first].colours;
      break;
    }
  }
  results[gl_LocalInvocationIndex] = colours[pick.y];
}
