// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -Zi
// The assignment and the later read both lie in other functions.
// flags: --legalize-hlsl -O
// error: \.hlsl:\d+:\d+: error.*'sky'.*'darken'.*static-resource-argument
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(1, 1)]] StructuredBuffer<float> day;
[[vk::binding(2, 1)]] StructuredBuffer<float> night;
static StructuredBuffer<float> sky;

void choose(out StructuredBuffer<float> chosen) { chosen = night; }
void darken(inout StructuredBuffer<float> chosen) { choose(chosen); }
void evening() { darken(sky); }
float look() { return sky[1]; }

[numthreads(1, 1, 1)] void main() {
  sky = day;
  evening();
  results[0] = look();
}
