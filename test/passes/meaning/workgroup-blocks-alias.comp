// flags: -O
// flags: --loop-invariant-code-motion
// flags: --loop-fission=1
// runs
#version 460
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };
shared First { uint a; };
shared Second { uint b; };

void main() {
  a = 1;
  b = 2;
  word[0] = a;
  uint sum = 0;
  for (uint i = 0; i < pc.n4; i++) {
    b = i;
    sum += a;
  }
  word[1] = sum;
}
