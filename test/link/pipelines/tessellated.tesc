// lacks: Tanh|%onward_unread|%patch_unread|%level|%twin
// has: %read_back = OpVariable
// has: OpAccessChain %_ptr_Output_float %gl_TessLevelInner
#version 460
layout(vertices = 3) out;
layout(location = 0) in vec4 through[];
layout(location = 1) in vec4 through_unread[];
layout(location = 2) in float fixed_value[];
layout(location = 3) in vec4 copy[];
layout(location = 0) out vec4 onward[];
layout(location = 1) out vec4 onward_unread[];
layout(location = 2) out float level[];
layout(location = 3) out vec4 twin[];
layout(location = 4) out float read_back[];
layout(location = 5) patch out float sum;
layout(location = 6) patch out vec2 patch_unread;
layout(location = 7) patch out Extra { float pair[2]; } extra[2];
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    onward[gl_InvocationID] = through[gl_InvocationID];
    twin[gl_InvocationID] = copy[gl_InvocationID];
    onward_unread[gl_InvocationID] = through_unread[gl_InvocationID];
    level[gl_InvocationID] = 2 * fixed_value[gl_InvocationID];
    read_back[gl_InvocationID] = exp(through[gl_InvocationID].w);
    barrier();
    if (gl_InvocationID == 0) {
        sum = read_back[1] + read_back[2];
        patch_unread = tanh(through[0].xy);
        extra[0].pair[1] = tanh(through[1].x);
        extra[1].pair[1] = through[2].y;
        gl_TessLevelInner[0] = 3;
        gl_TessLevelOuter = float[](2, 3, 2, 0);
    }
}
