// In turn: an element that is not yet written, a result of the loop before, and another bound.
// flags: --loop-fusion=20
// count 4: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  uint sum = 0;
  for (uint i = 0; i < 8; i++) a[i] = i * 5;
  for (uint i = 0; i < 8; i++) sum += a[i + 1];
  for (uint i = 0; i < 8; i++) b[i] = sum;
  for (uint i = 0; i < 9; i++) c[i] = i;
}
