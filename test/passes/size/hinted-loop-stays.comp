// flags: -Os
// has: OpLoopMerge \S+ \S+ Unroll
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 1, binding = 0) buffer Results { uint word[]; };
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };
void main() { [[unroll]] for (uint i = 0; i < 16u; i++) word[i] = word[i + 1u] * n1 + i; }
