// They must go on matching the outputs of the stage before.
// flags: --eliminate-dead-input-components
// has: %weights = OpVariable %_ptr_Input__arr_v4float_uint_8 Input
#version 460
layout(location = 0) in vec4 weights[8];
layout(location = 0) out vec4 colour;

void main()
{
    colour = weights[1];
}
