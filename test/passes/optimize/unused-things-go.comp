// flags: --eliminate-dead-functions --eliminate-dead-variables --eliminate-dead-const
// glslang: --keep-uncalled
// lacks: %unused|1234
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

uint unused() { return 1234; }
void main() { word[0] = 1; }
