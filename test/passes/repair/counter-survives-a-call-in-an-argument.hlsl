// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The inner call sends its own counter to the same parameter.
// flags: --legalize-hlsl -O
// flags: --strip-debug --legalize-hlsl -O
// writes: 33 0 10
#include "world.hlsli"
[[vk::binding(1, 1), vk::counter_binding(33)]] RWStructuredBuffer<uint> first;
[[vk::binding(2, 1), vk::counter_binding(34)]] RWStructuredBuffer<uint> second;

uint count(RWStructuredBuffer<uint> list, uint more) { return list.IncrementCounter() + more; }

[numthreads(1, 1, 1)] void main() {
  count(first, count(second, 0));
}
