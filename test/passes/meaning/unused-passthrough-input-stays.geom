// It is copied to the next stage.
// flags: -O
// has: OpDecorate %tint PassthroughNV
#version 460
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(location = 0, passthrough) in vec4 tint[];

void main() { gl_Layer = 1; }
