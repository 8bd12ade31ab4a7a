// flags: -Os
// flags: -O --inline=needed
// count 4: OpFunctionCall
// count 1: OpFunctionParameter %_ptr
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };
void stir(inout uint a, uint b) {
  for (uint i = 0; i < 3 + n1; i++) {
    a = a * 747796405u + b;
    a = ((a >> ((a >> 28) + 4)) ^ a) * 277803737u;
    b = (b << 5 | b >> 27) + (a >> 22 ^ a);
  }
}
void main() { uint x = n0; stir(x, n1); stir(x, x); word[0] = x; stir(x, n2); stir(x, n3); word[1] = x; }
