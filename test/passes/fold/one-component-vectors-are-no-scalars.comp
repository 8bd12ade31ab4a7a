// flags: -O
// flags: -O --float-math=fast
// flags: -Os
// flags: --ssa-rewrite --vector-dce --if-conversion
// has: OpTypeVector %uint 1
#version 460
#extension GL_EXT_long_vector : require
#define uvec1 vector<uint, 1>
#define vec1 vector<float, 1>
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uvec1 low, high, u[8]; vec1 x, f[4]; uint first; vec2 pair; vector<uint, 20> wide; };

void main() {
  uvec1 two = uvec1(2), zero = uvec1(0);
  vec1 half_one = vec1(0.5);
  first = uvec2(low, high).x + (two + two)[0];
  u[0] = two * two;
  u[1] = low * zero + (high - high);
  u[2] = (low + two) + two;
  u[3] = first > 1 ? low : high;
  u[4] = uvec1(uvec2(first, 1).y);
  u[5] = low >> two & two;
  u[6][0] = floatBitsToUint(half_one)[0];
  f[0] = (x * half_one) * half_one;
  f[1] = vec1(dot(half_one, x) + length(half_one));
  pair = pair * vec2(x, x) + vec2(x + half_one, f[2] + half_one);
  vector<uint, 20> twos = vector<uint, 20>(2);
  twos[19] = low[0];
  wide = (wide + twos) * twos;
  first += twos[19] + twos[3];
}
