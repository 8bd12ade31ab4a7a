// flags: -O
// has: OpVariable \S+ Function
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

layout(set = 1, binding = 1, std430) buffer Table { uint rows[8]; };
void main() { uint copy[8] = rows; rows[pc.n3] = 5; word[0] = copy[pc.n3]; }
