// flags: -O
// flags: --loop-unroll
// lacks: Unroll
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  uint sum = 0, last = 0;
  [[unroll]] for (uint i = 0; i < 6; i++) {
    if (i == pc.n1) { sum += 100; continue; }
    last = i * i;
    if (i == pc.n4) break;
    sum += last;
  }
  word[0] = sum; word[1] = last;
}
