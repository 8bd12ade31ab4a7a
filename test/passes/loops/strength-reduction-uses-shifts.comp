// Only the product by 6 and the signed quotient stay.
// flags: --strength-reduction
// count 1: OpIMul
// count 1: OpSDiv
// lacks: OpUDiv|OpUMod
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  uvec2 v = uvec2(4, 16) * uvec2(pc.n3, pc.n5);
  a[0] = v.x + v.y;
  a[1] = pc.n7 * 6;
  a[2] = pc.n7 / 2 + pc.n7 % 4;
  a[3] = -int(pc.n7) / 2;
}
