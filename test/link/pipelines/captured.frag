#version 460
layout(location = 1) in vec4 padded;
layout(location = 0) out vec4 result;
void main() { result = padded.xyww; }
