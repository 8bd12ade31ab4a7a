// has: %angle = OpVariable
#version 460
layout(location = 0) in vec4 position;
layout(location = 0) out float angle;
void main() { gl_Position = position; angle = 0.3; }
