// flags: -O
// flags: --ssa-rewrite --vector-dce
// flags: --ssa-rewrite --eliminate-dead-inserts
// lacks: OpIMul
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

layout(set = 1, binding = 1, std430) buffer Source { uvec4 source; };
void main() {
  uvec4 v = source;
  for (uint i = 0; i < pc.n2; i++) { v.y = i * pc.n3; v += uvec4(i); }
  word[0] = v.x;
}
