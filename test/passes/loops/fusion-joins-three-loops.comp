// flags: --loop-fusion=20
// count 1: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  uint n = pc.n7, sum = 0;
  for (uint i = 0; i < n; i++) {
    if (i == pc.n2) continue;
    a[i + 1] = i * 5;
  }
  for (uint i = 0; i < n; i++)
    b[i] = a[i] + 1;
  for (uint i = 0; i < n; i++)
    sum += b[i];
  c[0] = sum;
}
