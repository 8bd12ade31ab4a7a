#version 460
layout(location = 0) in vec2 shade;
layout(location = 1) in vec2 copy;
layout(location = 3) in float fixed_value;
layout(location = 4) in float per_vertex;
layout(location = 5) in vec2 lagging;
layout(location = 0) out vec4 result;
void main() { result = vec4(shade + 2 * copy.yx, lagging * per_vertex + fixed_value); }
