// flags: -O
// count 1: OpSelectionMerge
// count 1: OpSelect\b
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  float a = pc.n3, x = 1, y = 1;
  if (pc.n1 > 0) x = atan(a, 2);
  [[flatten]] if (pc.n2 > 0) y = exp(a);
  word[0] = uint(x * 100 + y);
}
