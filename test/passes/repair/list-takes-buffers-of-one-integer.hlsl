// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// DXC's rebuilt buffer is well typed here, and still no resource.
// flags: --legalize-hlsl -O
// writes: 0 0 0x45101000
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
struct Frame { uint number; };
[[vk::binding(CB, 1)]] ConstantBuffer<Frame> now;
[[vk::binding(9, 1)]] ConstantBuffer<Frame> before;

[numthreads(1, 1, 1)] void main() {
  ConstantBuffer<Frame> frames[2] = {before, now};
  results[0] = frames[pc.n0].number;
}
