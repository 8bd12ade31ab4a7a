// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Nothing reads what the call may have left in the static.
// flags: --legalize-hlsl -O
// writes: 0 0 258
// writes: 0 1 514
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(1, 1)]] StructuredBuffer<float> day;
[[vk::binding(2, 1)]] StructuredBuffer<float> night;
static StructuredBuffer<float> sky;

float darker(StructuredBuffer<float> chosen) { chosen = night; return chosen[1]; }
void dawn() { sky = day; }

[numthreads(1, 1, 1)] void main() {
  dawn();
  results[1] = darker(sky);
  dawn();
  results[0] = sky[1];
}
