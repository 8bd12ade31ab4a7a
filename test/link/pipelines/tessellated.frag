// has: %float_1_5
#version 460
layout(location = 0) in vec4 colour;
layout(location = 2) in float scale;
layout(location = 0) out vec4 result;
void main() { result = vec4(colour.xyz * scale, 1); }
