// lacks: Cos|Tanh|%through_unread|%fixed_value|%copy
// lacks: OpAccessChain %_ptr_Output_float %_ %
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 0) out vec4 through;
layout(location = 1) out vec4 through_unread;
layout(location = 2) out float fixed_value;
layout(location = 3) out vec4 copy;
void main() {
    gl_Position = position;
    gl_PointSize = tanh(a.x);
    through = copy = sin(a);
    through_unread = cos(a);
    fixed_value = 0.75;
}
