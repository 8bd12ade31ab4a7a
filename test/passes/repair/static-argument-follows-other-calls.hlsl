// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Passing a local shows that one parameter is a reference and the other is not.
// flags: --legalize-hlsl -O
// writes: 0 0 514
// writes: 0 1 258
// writes: 34 0 11
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(1, 1), vk::counter_binding(33)]] RWStructuredBuffer<float> day;
[[vk::binding(2, 1), vk::counter_binding(34)]] RWStructuredBuffer<float> night;
static RWStructuredBuffer<float> sky, sea;

void darken(out RWStructuredBuffer<float> chosen) { chosen = night; }
void pretend(RWStructuredBuffer<float> copy) { copy = night; }

[numthreads(1, 1, 1)] void main() {
  RWStructuredBuffer<float> local = day;
  pretend(local);
  darken(local);
  sky = day;
  sea = day;
  darken(sky);
  pretend(sea);
  results[0] = sky[1];
  results[1] = sea[1];
  sky.IncrementCounter();
}
