// has: Cos
// has: %padded = OpVariable %_ptr_Output_v4float
// lacks: Tanh
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 only_captured;
layout(location = 1, xfb_buffer = 0, xfb_offset = 16) out vec4 padded;
layout(location = 2) out vec4 unread;
layout(location = 3, xfb_buffer = 0) out Block { layout(xfb_offset = 32) vec2 member; vec2 other; } block;
void main() {
    gl_Position = position;
    only_captured = cos(a);
    padded = vec4(a.xyz, 1);
    unread = tanh(a);
    block.member = a.zw;
    block.other = tanh(a.xy);
}
