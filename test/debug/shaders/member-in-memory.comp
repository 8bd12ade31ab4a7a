#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

struct Mixed { uint plain; uint indexed[3]; };

void main() {
  Mixed mixed = Mixed(pc.n1, uint[3](pc.n2, pc.n3, pc.n4));
  mixed.indexed[pc.n1] = 9;
  results[0] = mixed.plain + mixed.indexed[pc.n2]; // shows mixed

  Mixed unread = Mixed(pc.n5, uint[3](1, 2, 3));
  unread.indexed[pc.n1] = 9;
  results[1] = unread.plain; // shows unread

  mixed.indexed[pc.n0] = 10;
  results[2] = 0;
  mixed.indexed[pc.n0] = 11;
  results[3] = mixed.indexed[pc.n1];
}
