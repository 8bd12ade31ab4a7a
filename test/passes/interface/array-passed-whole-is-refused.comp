// flags: --descriptor-scalar-replacement
// error: 'pictures' must be taken apart, but OpFunctionCall
#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 12) uniform texture2D pictures[2];

uint corner(texture2D from[2])
{
    return uint(texelFetch(from[1], ivec2(0), 0).x);
}

void main()
{
    results[0] = corner(pictures);
}
