// -O turns chains into local vectors into dynamic extracts and inserts. Nothing is clamped twice.
// flags: -O --graphics-robust-access
// flags: -O --graphics-robust-access --graphics-robust-access
// has: OpVectorExtractDynamic
// count 3: SClamp
// count 1: OpArrayLength
// writes: 0 1 9
#version 460
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

void main() {
  uvec4 values = uvec4(pc.n1, pc.n2, pc.n3, pc.n4);
  values[pc.n7] = 9;
  results[pc.n1] = values[pc.n6];
}
