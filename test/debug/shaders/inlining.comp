#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) volatile buffer Results { uint results[]; };

uint inner(uint a, const uint b) {
  uint sum = a + b;
  results[0] = sum; // shows a b sum seed
  if (sum > 7)
    return sum;
  return sum * 2;
}

void outer(uint seed, inout uint total) {
  total += inner(seed, pc.n1);
  total += inner(seed * seed, pc.n2);
  results[1] = total; // shows seed total
}

void main() {
  uint sum = pc.n3;
  outer(pc.n2, sum);
  outer(pc.n5, sum);
  results[2] = sum; // shows sum
}
