// flags: -O
// lacks: OpSwitch|OpBranch
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

uint clamped(uint x) { if (x > 3) return 3; return x + 1; }
void main() { word[0] = clamped(pc.n2); word[1] = clamped(pc.n7); }
