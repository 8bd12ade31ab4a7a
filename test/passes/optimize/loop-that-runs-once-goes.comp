// flags: -O
// lacks: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() { do { word[0] = 1; if (pc.n1 == 1) break; word[1] = 2; } while (false); }
