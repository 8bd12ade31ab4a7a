// flags: --convert-to-sampled-image=3:1
// flags: --convert-to-sampled-image=3:2
// flags: --convert-to-sampled-image=3:3
// flags: --convert-to-sampled-image=3:4
// error: 'partner' is combined with 'picture'|'lone' has no image|'twin\w' and 'twin\w' share|'canvas' is a storage image
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 3, binding = 0) uniform texture2D other;
layout(set = 3, binding = 1) uniform texture2D picture;
layout(set = 3, binding = 1) uniform sampler partner;
layout(set = 3, binding = 2) uniform sampler lone;
layout(set = 3, binding = 3) uniform texture2D twinA;
layout(set = 3, binding = 3) uniform texture2D twinB;
layout(set = 3, binding = 4, r32ui) uniform uimage2D canvas;

void main()
{
    results[0] = uint(textureLod(sampler2D(other, partner), vec2(0), 0).x);
    results[1] = imageLoad(canvas, ivec2(0)).x;
}
