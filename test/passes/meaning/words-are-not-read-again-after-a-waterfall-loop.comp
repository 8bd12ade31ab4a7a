// flags: -O
// has: OpVariable \S+ Function
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint words[]; } tables[4];
layout(binding = 1) buffer Data { uvec2 picks[8]; uint results[8]; };

void main() {
  uvec2 pick = picks[gl_LocalInvocationIndex] & 1;
  uint copy[2];
  for (;;) {
    uint first = subgroupBroadcastFirst(pick.x);
    if (first == pick.x) {
      copy = uint[2](tables[first].words[4], tables[first].words[5]);
      break;
    }
  }
  results[gl_LocalInvocationIndex] = copy[pick.y];
}
