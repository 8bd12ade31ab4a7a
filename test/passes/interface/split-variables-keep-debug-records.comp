// glslang: -gV
// flags: --descriptor-scalar-replacement
// has: (%\d+) = OpString "pictures\[1\]"[\s\S]*DebugGlobalVariable \1 .* %pictures_1_ %
#version 460
layout(binding = 0) buffer Results { vec4 result; };
layout(binding = 1) uniform sampler2D pictures[2];

void main()
{
    result = textureLod(pictures[1], vec2(0), 0);
}
