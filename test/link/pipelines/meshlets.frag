// has: OpDecorate %face PerPrimitive
#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in vec4 colour;
layout(location = 1) in vec4 copy;
layout(location = 2) in vec4 rotated;
layout(location = 4) in float fixed_value;
layout(location = 5) perprimitiveEXT in vec4 face;
layout(location = 7) perprimitiveEXT in float face_fixed;
layout(location = 0) out vec4 result;
void main() { result = colour * fixed_value + copy.wzyx + rotated * face_fixed + face.xyxy; }
