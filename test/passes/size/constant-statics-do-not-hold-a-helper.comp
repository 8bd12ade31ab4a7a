// A helper that reads a static which changes is inlined, so that the static can become values.
// flags: -Os
// count 3: OpFunctionCall %uint %salted
// count 3: OpFunctionCall
// lacks: Private
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };
uint salt = 77u, total = 0u;
uint salted(uint a, uint b) {
  a += salt;
  for (uint i = 0; i < 3 + n1; i++) {
    a = a * 747796405u + b;
    a = ((a >> ((a >> 28) + 4)) ^ a) * 277803737u;
    b = (b << 5 | b >> 27) + (a >> 22 ^ a);
  }
  return a ^ b;
}
void add(uint a) { total = total * 3u + a; }
void main() { add(salted(n0, n1)); add(salted(n2, n3)); add(salted(total, n2)); word[0] = total; }
