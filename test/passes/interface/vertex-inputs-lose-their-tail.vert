// flags: --eliminate-dead-input-components
// has: %weights = OpVariable %_ptr_Input__arr_v4float_uint_3 Input
// has: %indexed = OpVariable %_ptr_Input__arr_v4float_uint_4 Input
// has: %unused = OpVariable %_ptr_Input__arr_v4float_uint_1 Input
#version 460
layout(location = 0) in vec4 weights[8];
layout(location = 8) in vec4 indexed[4];
layout(location = 12) in vec4 unused[2];

void main()
{
    gl_Position = weights[0] + weights[2].x + indexed[gl_VertexIndex];
}
