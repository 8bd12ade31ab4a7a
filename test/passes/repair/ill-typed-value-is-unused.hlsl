// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// No repair knows this fault, but nothing reads the value.
// flags: --legalize-hlsl -O
// writes: 0 0 1
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)] void main() {
  uint2x2 packed = pc.n1;
  float2x2 unpacked = f16tof32(packed);
  results[0] = packed[1][1];
}
