// The sine of a constant folds under -O, so it does here, though that call then costs a copy.
// flags: -Os
// count 3: OpFunctionCall
// count 1: Sin
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };
uint wave(float angle, uint a, uint b) {
  for (uint i = 0; i < 3 + n1; i++) {
    a = a * 747796405u + b;
    a = ((a >> ((a >> 28) + 4)) ^ a) * 277803737u;
    b = (b << 5 | b >> 27) + (a >> 22 ^ a);
  }
  for (uint i = 0; i < 3 + n1; i++) {
    a = a * 747796405u + b;
    a = ((a >> ((a >> 28) + 4)) ^ a) * 277803737u;
    b = (b << 5 | b >> 27) + (a >> 22 ^ a);
  }
  return a ^ b ^ floatBitsToUint(sin(angle));
}
void main() {
  word[0] = wave(0.5, n0, n1);
  word[1] = wave(float(n0), n2, n3) + wave(float(n1), n3, n0) + wave(float(n2), n1, n2);
}
