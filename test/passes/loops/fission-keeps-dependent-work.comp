// The first loop carries a value through memory, and the second one's exit depends on a store.
// flags: --loop-fission=1
// count 2: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  for (uint i = 0; i < pc.n7; i++) {
    a[i] = b[i] + 1;
    b[i + 1] = i;
  }
  for (uint i = 0; c[i] != 3 && i < 9; i++) {
    a[i] += 2;
    c[i + 1] = i;
  }
}
