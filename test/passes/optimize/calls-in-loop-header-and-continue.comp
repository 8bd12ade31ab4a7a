// flags: -O
// flags: --merge-blocks --inline-entry-points-exhaustive
// lacks: OpFunctionCall
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

bool more(uint i) { if (i == pc.n1) return true; else return i < pc.n5; }
uint next(uint i) { if (i == 2) return 4; else return i + 1; }
void main() {
  for (uint i = 0; more(i); i = next(i)) word[i] = i + 1;
  uint j = 0;
  do { j = next(j); } while (more(j));
  word[9] = j;
}
