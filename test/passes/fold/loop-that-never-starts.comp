// flags: -O
// lacks: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  uint count = 0;
  for (uint i = 0; i < count; i++)
    b[i] = i;
  a[0] = 1;
}
