// The product is in both arms and the shift follows the merge. The return guards the division.
// flags: -O
// count 1: OpIMul
// count 1: OpShiftLeftLogical
// count 2: OpUDiv
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  if (pc.n1 == 1) a[0] = pc.n3 * pc.n5 + (pc.n7 << pc.n2); else b[0] = pc.n3 * pc.n5;
  a[1] = pc.n7 << pc.n2;
  if (pc.n0 > 1) a[2] = pc.n7 / pc.n0;
  if (pc.n0 == 0) return;
  a[3] = pc.n7 / pc.n0;
}
