// lacks: %onward_unread|%level|%twin|%unread|%scale
#version 460
layout(triangles) in;
layout(location = 0) in vec4 onward[];
layout(location = 1) in vec4 onward_unread[];
layout(location = 2) in float level[];
layout(location = 3) in vec4 twin[];
layout(location = 5) patch in float sum;
layout(location = 7) patch in Extra { float pair[2]; } extra[2];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unread;
layout(location = 2) out float scale;
#define MIX(a, b, c) (gl_TessCoord.x * a + gl_TessCoord.y * b + gl_TessCoord.z * c)
void main() {
    gl_Position = MIX(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);
    colour = MIX(onward[0], onward[1], twin[2]) + sum + extra[1].pair[1];
    unread = MIX(onward_unread[0], onward_unread[1], onward_unread[2]);
    scale = level[1];
}
