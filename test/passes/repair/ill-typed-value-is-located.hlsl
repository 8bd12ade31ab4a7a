// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -Zi
// No repair knows this fault, and the value is used.
// flags: --legalize-hlsl -O
// error: \.hlsl:10:\d+: error.*dxc-type-fault
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)] void main() {
  uint2x2 packed = pc.n1;
  float2x2 unpacked = f16tof32(packed);
  results[0] = unpacked[1][1];
}
