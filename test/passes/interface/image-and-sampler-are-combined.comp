// The pair becomes one descriptor. A fetch, and sampling with another sampler, take its image.
// flags: --convert-to-sampled-image=3:1
// flags: "--convert-to-sampled-image= 7:7 0x3:1 "
// has: (%\d+) = OpTypeSampledImage[\s\S]*(%\w+) = OpTypePointer UniformConstant \1$[\s\S]*%picture = OpVariable \2\s
// count 1: OpSampledImage
// count 2: OpImage %
// lacks: OpLoad %\w+ %partner
#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 3, binding = 1) uniform texture2D picture;
layout(set = 3, binding = 1) uniform sampler partner;
layout(set = 2, binding = 0) uniform sampler other;

void main()
{
    results[0] = uint(textureLod(sampler2D(picture, partner), vec2(0), 0).x);
    results[1] = uint(textureLod(sampler2D(picture, other), vec2(0), 0).x);
    results[2] = uint(texelFetch(picture, ivec2(0), 0).x);
}
