// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Taken as DXC wrote it, the call is by value.
// flags: --legalize-hlsl -O --trust-dxc=static-resource-argument
// writes: 0 0 258
// writes: 0 1 514
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(1, 1)]] StructuredBuffer<float> day;
[[vk::binding(2, 1)]] StructuredBuffer<float> night;
static StructuredBuffer<float> sky;

float darker(StructuredBuffer<float> chosen) { chosen = night; return chosen[1]; }

[numthreads(1, 1, 1)] void main() {
  sky = day;
  results[1] = darker(sky);
  results[0] = sky[1];
}
