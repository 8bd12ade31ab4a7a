// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// A ConstantBuffer is lost like any other resource.
// flags: --legalize-hlsl -O
// error: static-resource-argument
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
struct Light { float4 colour; };
[[vk::binding(CB, 1)]] ConstantBuffer<Light> sun;
[[vk::binding(9, 1)]] ConstantBuffer<Light> moon;
static ConstantBuffer<Light> lamp;

void darken(out ConstantBuffer<Light> chosen) { chosen = moon; }

[numthreads(1, 1, 1)] void main() {
  lamp = sun;
  darken(lamp);
  results[0] = lamp.colour.x;
}
