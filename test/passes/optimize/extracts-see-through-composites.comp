// flags: --ssa-rewrite --simplify-instructions
// flags: --ssa-rewrite --eliminate-insert-extract
// has: OpStore \S+ %uint_7
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() { uvec3 v = uvec3(pc.n1, 2, 3); v.z = 7; uvec2 w = v.zx; word[0] = w.x; }
