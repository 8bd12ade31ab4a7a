// The mark is on a value that the index is computed from.
// flags: --descriptor-scalar-replacement
// error: would part the invocations that run OpImageSampleImplicitLod in 'look
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D pictures[3];
layout(binding = 3) uniform sampler filters[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 look(texture2D picture)
{
    return texture(sampler2D(picture, filters[0]), uv);
}

void main()
{
    colour = look(pictures[nonuniformEXT(int(uv.x)) + 1]);
}
