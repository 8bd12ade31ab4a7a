// HLSL's t, s and u registers share a binding. A second run finds its work done.
// flags: --convert-to-sampled-image=0:0
// flags: --convert-to-sampled-image=0:0 --convert-to-sampled-image=0:0
// has: (?s)(%\w+) = OpTypeSampledImage.*OpLoad \1 %picture
// has: OpImageWrite
// lacks: OpSampledImage
#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0, rgba8) uniform image2D smaller;
layout(binding = 0) uniform textureBuffer offsets;
layout(binding = 0) uniform texture2D picture;
layout(binding = 0) uniform sampler linear;

void main()
{
    vec2 at = texelFetch(offsets, 0).xy;
    imageStore(smaller, ivec2(0), textureLod(sampler2D(picture, linear), at, 0));
}
