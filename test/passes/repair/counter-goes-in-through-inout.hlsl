// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The callee counts, and may have assigned the buffer in an earlier call.
// flags: --legalize-hlsl -O
// flags: --strip-debug --legalize-hlsl -O
// writes: 33 0 10
#include "world.hlsli"
[[vk::binding(1, 1), vk::counter_binding(33)]] RWStructuredBuffer<uint> first;
[[vk::binding(2, 1), vk::counter_binding(34)]] RWStructuredBuffer<uint> second;

void count(inout RWStructuredBuffer<uint> list) {
  list.IncrementCounter();
  list = second;
}

[numthreads(1, 1, 1)] void main() {
  RWStructuredBuffer<uint> one = first, other = first;
  if (pc.n0)
    count(one);
  count(other);
}
