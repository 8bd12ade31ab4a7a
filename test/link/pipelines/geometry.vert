// lacks: Cos|Tanh
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 0) out vec4 place;
layout(location = 1) out vec4 colour;
layout(location = 2) out vec4 through_unread;
void main() {
    gl_Position = tanh(position);
    place = position;
    colour = a;
    through_unread = cos(a);
}
