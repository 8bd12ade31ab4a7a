// flags: -Os
// runs
// has: OpFunctionCall
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

uint state;

#define ROUND(k) state = (state ^ (state >> k)) * 747796405u + x;
void stir(uint x) { ROUND(3) ROUND(5) ROUND(7) ROUND(9) ROUND(11) ROUND(13) }
void four(uint x) { stir(x); stir(x + 1); stir(x + 2); stir(x + 3); }

void main() {
  state = pc.n0;
  four(pc.n1);
  four(pc.n2);
  four(pc.n3);
  four(pc.n4);
  results[0] = state;
}
