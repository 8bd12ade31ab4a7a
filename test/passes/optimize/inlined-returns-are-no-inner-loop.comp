// A return from within a switch is inlined as a loop that runs once, which must not keep the
// hinted loop around it from being unrolled.
// flags: -O
// lacks: Unroll
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

uint pick(uint i) {
  switch (word[i] & 3) {
  case 0: if (i > pc.n2) return word[i + 1]; word[i + 2] = i; break;
  case 1: return pc.n3;
  }
  return word[i + 3] * pc.n5;
}

void main() {
  [[unroll]] for (uint i = 0; i < 24; i++) word[i] = pick(i);
}
