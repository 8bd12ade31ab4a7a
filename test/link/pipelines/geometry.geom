// lacks: %unread|%copy|%fixed_value
// has: %per_vertex = OpVariable
// has: %lagging = OpVariable
// has: Exp
#version 460
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 place[];
layout(location = 1) in vec4 colour[];
layout(location = 2) in vec4 through_unread[];
layout(location = 0) out vec2 shade;
layout(location = 1) out vec2 copy;
layout(location = 2) out vec4 unread;
layout(location = 3) out float fixed_value;
layout(location = 4) out float per_vertex;
layout(location = 5) out vec2 lagging;
void emit(int i, int other, float number) {
    gl_Position = place[i];
    gl_ClipDistance[0] = exp(place[i].x) - 0.6;
    shade = copy = colour[i].xy;
    lagging = colour[other].xy;
    unread = through_unread[i];
    fixed_value = 0.5;
    per_vertex = number;
    EmitVertex();
}
void main() { emit(0, 1, 1); emit(1, 0, 1); emit(2, 2, 2); }
