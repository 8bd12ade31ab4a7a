// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Nothing is lost here, so a stripped module is taken too.
// flags: --legalize-hlsl -O
// flags: --strip-debug --legalize-hlsl -O
// writes: 34 0 11
#include "world.hlsli"
[[vk::binding(1, 1), vk::counter_binding(33)]] RWStructuredBuffer<uint> first;
[[vk::binding(2, 1), vk::counter_binding(34)]] RWStructuredBuffer<uint> second;

uint count(RWStructuredBuffer<uint> list) { return list.IncrementCounter(); }

[numthreads(1, 1, 1)] void main() {
  RWStructuredBuffer<uint> list = first;
  list = second;
  count(first);
  count(list);
}
