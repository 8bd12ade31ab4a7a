// Each corner and each word is the first one plus a constant.
// flags: -O
// count 2: OpIMul
// count 1: OpShiftRightLogical
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

uint cell(uvec2 p) { return p.x + p.y * 57; }

void main() {
  uvec2 p = uvec2(b[0], b[1]) ^ uvec2(b[2]);
  a[0] = cell(p);
  a[1] = cell(p + uvec2(0, 1));
  a[2] = cell(p + uvec2(1, 1));
  uint address = b[3] * 48;
  a[3] = address >> 2;
  a[4] = (address + 4) >> 2;
  a[5] = (address + 12) >> 2;
}
