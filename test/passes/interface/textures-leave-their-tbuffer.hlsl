// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The buffer is read-only, and the textures that are declared in it are not.
// flags: --legalize-hlsl -O
// lacks: OpDecorate \S*(given|made) NonWritable
// has: OpImageWrite
struct Step { Texture2D<float4> given; RWTexture2D<float4> made; float4 tint; };
tbuffer Steps { Step step; };

[numthreads(8, 8, 1)] void main(uint2 at : SV_DispatchThreadID) { step.made[at] = step.given[at] * step.tint; }
