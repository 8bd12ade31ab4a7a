// flags: -Os
// has: %Numbers = OpTypeStruct %uint$
// has: OpMemberDecorate %Numbers 0 Offset 8
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };
void main() { word[0] = n2; }
