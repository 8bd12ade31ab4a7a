// flags: -O
// count 2: OpLoad %uint
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

layout(set = 1, binding = 0, std430) readonly buffer Same { uint same[]; };
void main() { uint before = same[0]; word[0] = 7; word[1] = same[0] + before; }
