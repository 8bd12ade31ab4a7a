// flags: --split-interface-variables
// has: %given_1_ = OpVariable %_ptr_Input__arr_v4float_uint_32 Input
// has: %passed_1_ = OpVariable %_ptr_Output__arr_v4float_uint_3 Output
// has: %passed_1_ Location 1$
// has: %whole_1_ = OpVariable %_ptr_Output_float Output
// has: %whole_1_ Patch$
// has: %plain = OpVariable
// lacks: OpSwitch
#version 460
layout(vertices = 3) out;
layout(location = 0) in vec4 given[][2];
layout(location = 2) in vec4 plain[];
layout(location = 0) out vec4 passed[][2];
layout(location = 2) patch out float whole[2];

void main()
{
    passed[gl_InvocationID] = given[gl_InvocationID];
    whole[1] = given[0][1].y + plain[1].x;
}
