// Input arrays with unused tails, a built-in block, and a resource array with a variable index.
#version 460
layout(set = 0, binding = 0, row_major) uniform Bones { mat3x4 unused; mat4 bone; } bones[3];
layout(set = 0, binding = 9) uniform sampler2D heights;
layout(set = 0, binding = 2) uniform sampler2D waves[2];
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 weights[4];
layout(location = 5) in vec4 unused_tangents[2];
layout(location = 7) in mat2 turn;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 unwritten;

void main()
{
    gl_Position = bones[gl_InstanceIndex].bone * position * weights[1].x;
    uv = turn[1] + textureLod(heights, turn[0], 0).xy + textureLod(waves[1], turn[0], 0).xy;
}
