// flags: --inline-entry-points-opaque
// count 1: OpFunctionCall
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

#extension GL_EXT_samplerless_texture_functions : require
layout(set = 1, binding = 12) uniform texture2D picture;
uint corner(texture2D t) { return uint(texelFetch(t, ivec2(0), 0).x); }
uint twice(uint x) { return x * 2; }
void main() { word[0] = twice(corner(picture)); }
