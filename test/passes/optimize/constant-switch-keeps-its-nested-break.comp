// flags: -O
// flags: --ssa-rewrite --eliminate-dead-branches
// flags: --ssa-rewrite --ccp
// flags: --ssa-rewrite --cfg-cleanup
// lacks: OpStore \S+ %uint_55
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  uint which = 1;
  switch (which) {
    case 0: word[0] = 55u; break;
    case 1: if (pc.n1 == 1) { word[1] = 6; if (pc.n2 == 2) break; word[2] = 7; }
    default: word[3] = 8;
  }
}
