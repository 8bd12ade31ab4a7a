// Neighbours may take different cases.
// flags: --replace-desc-array-access-using-var-index
// flags: --descriptor-scalar-replacement
// has: OpDPdy[\s\S]*OpSwitch
// count 1: OpSwitch
// count 3: OpImageSampleExplicitLod .* Grad
// lacks: ImplicitLod
// glslang: -gV
#version 460
layout(binding = 0) uniform texture2D pictures[3];
layout(binding = 3) uniform sampler filters[3];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texture(sampler2D(pictures[int(uv.x)], filters[1]), uv);
}
