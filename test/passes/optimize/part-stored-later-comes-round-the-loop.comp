// flags: -O
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uvec4 words; };
void main() {
  uvec4 v;
  uint i = 0;
  do { v[i] = i + 5; i++; } while (i <= pc.n3);
  words = v;
}
