// Two elements may be one buffer or image, which separate variables must say.
// flags: --descriptor-scalar-replacement
// count 2: %pair_\d_ Aliased
// count 2: %canvases_\d_ Aliased
// count 4: Aliased
// lacks: Restrict
#version 460
struct Inner { uint first, second; };
layout(binding = 0) restrict buffer Data { Inner inner; } pair[2];
layout(binding = 2, r32ui) restrict uniform uimage2D canvases[2];
layout(binding = 4) uniform usampler2D textures[2];

void main()
{
    pair[0].inner.first = texelFetch(textures[0], ivec2(0), 0).x;
    imageStore(canvases[0], ivec2(0), uvec4(pair[1].inner.first));
    pair[0].inner.second = imageLoad(canvases[1], ivec2(0)).x;
}
