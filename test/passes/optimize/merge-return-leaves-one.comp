// flags: --merge-return
// count 1: OpReturnValue
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

uint pick(uint x) {
  if (x == 0) return 5;
  while (x < 20) { x *= 2; if (x == 8) return 6; }
  return x;
}
void main() { for (uint k = 0; k < 4; k++) word[k] = pick(k); }
