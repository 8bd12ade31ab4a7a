// flags: -O
// flags: --ssa-rewrite --if-conversion
// count 2: OpSelectionMerge
// count 1: OpSelect\b 
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  uint a = pc.n3, zero = pc.n0, x = 1, y = 1, z = 1;
  if (a > 1) x = a + 2;
  if (zero != 0) y = a / zero;
  [[dont_flatten]] if (a > 2) z = a + 5;
  word[0] = x + y + z;
}
