// flags: -O
// flags: --ssa-rewrite --simplify-instructions --reduce-load-size
// flags: --ssa-rewrite --simplify-instructions --reduce-load-size=0.5
// lacks: OpLoad %Big
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

struct Big { uvec4 a, b, c; uint d; };
layout(set = 1, binding = 1, std430) buffer Source { Big big; };
void main() { Big copy = big; big.d = 0; word[0] = copy.d; }
