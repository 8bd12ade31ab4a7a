// A query of the level has no form with explicit derivatives, so no switch may part its quad.
// flags: --replace-desc-array-access-using-var-index
// flags: --descriptor-scalar-replacement
// count 6: OpImageQueryLod
// has: OpDPdxFine
// lacks: OpSwitch
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D pictures[3];
layout(binding = 3) uniform sampler filters[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    int picture = int(uv.x * 30) % 3, which = int(uv.y * 20) % 2;
    colour = textureQueryLod(
        sampler2D(pictures[nonuniformEXT(picture)], filters[nonuniformEXT(which)]), uv * uv).xyxy;
}
