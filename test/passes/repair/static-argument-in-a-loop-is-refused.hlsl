// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The next round passes the static again.
// flags: --legalize-hlsl -O
// error: static-resource-argument
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(TEX, 1)]] Texture2D<float4> day;
[[vk::binding(13, 1)]] Texture2D<float4> night;
static Texture2D<float4> skies[2];

float darken(inout Texture2D<float4> chosen[2]) {
  float before = chosen[0][uint2(0, 0)].x;
  chosen[0] = night;
  return before;
}

[numthreads(1, 1, 1)] void main() {
  skies[0] = skies[1] = day;
  for (uint i = 0; i < pc.n2; i++)
    results[i] = darken(skies);
}
