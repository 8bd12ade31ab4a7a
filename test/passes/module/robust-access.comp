// Word i of slot 1 starts as the float 257 + i, and the buffer has 256 words.
// flags: --graphics-robust-access
// writes: 0 0 30
// writes: 0 1 10
// writes: 0 2 8
// writes: 0 3 512
// writes: 0 4 258
// writes: 0 255 77
#version 460

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Source { float head; float tail[]; };
layout(constant_id = 0) const int size = 2;

void main() {
  int far = int(pc.n7) * 1000;
  uint table[3] = {10, 20, 30};
  uint sized[size];
  sized[far] = 8;
  results[0] = table[far];
  results[1] = table[-far];
  results[2] = sized[1];
  results[3] = uint(tail[far]);
  results[4] = uint(tail[-far]);
  results[far] = 77;
}
