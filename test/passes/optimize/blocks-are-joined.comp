// flags: --merge-blocks
// count 4: OpLabel
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() { for (uint i = 0; i < pc.n2; i++) word[i] = 1; }
