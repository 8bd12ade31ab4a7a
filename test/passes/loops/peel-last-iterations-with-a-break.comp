// The first loop breaks before the split, and the second after it.
// flags: --loop-peeling
// count 4: OpLoopMerge
// lacks: OpSGreaterThan
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  int i;
  for (i = 0; i < 10; i++) {
    if (i > 7) a[i] = 1; else b[i] = 2;
    if (i == int(pc.n3)) break;
  }
  c[0] = i;
  for (i = 0; i < 10; i++) {
    if (i > 5) a[i] += 3; else b[i] += 4;
    if (i == int(pc.n7)) break;
  }
  c[1] = i;
}
