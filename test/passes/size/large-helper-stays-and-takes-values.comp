// The helper writes its own parameters, which are copies. The small one is inlined.
// flags: -Os
// flags: -O --inline=small
// flags: --legalize-hlsl -Os
// count 3: OpFunctionCall
// lacks: OpVariable \S+ Function
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };
uint twice(uint a) { return a + a; }
uint mix(uint a, uint b) {
  for (uint i = 0; i < 3 + n1; i++) {
    a = a * 747796405u + b;
    a = ((a >> ((a >> 28) + 4)) ^ a) * 277803737u;
    b = (b << 5 | b >> 27) + (a >> 22 ^ a);
  }
  return a ^ b;
}
void main() { word[0] = mix(n0, n1); word[1] = twice(mix(n2, twice(n3))); word[2] = mix(word[0], n2); }
