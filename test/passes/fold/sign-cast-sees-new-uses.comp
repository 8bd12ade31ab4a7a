// A rewrite gives each sum a use that needs its type, so the sum cannot take the type of its cast.
// flags: -O
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { int n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { ivec2 corner; uint total, whole; int field; uint twice[2]; };

void main() {
  int sum = pc.n1 + pc.n2;
  corner = ivec2(sum + 1, pc.n3 + 2);
  total = uint(sum);

  int packed = pc.n7 * pc.n6;
  field = packed >> 2 & 7;
  whole = uint(packed);

  int difference = pc.n1 - pc.n5;
  twice[0] = uint(difference) / 3u;
  twice[1] = uint(difference * pc.n2 + difference * pc.n3);
}
