// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Operators and wave operations on matrices of each type.
// flags: --legalize-hlsl -O
// writes: 0 0 22
// writes: 0 1 86
// writes: 0 2 0xfffffff8
// writes: 0 3 5
// writes: 0 4 21
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;

[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
  float2x2 mine = float2x2(lane + 1, lane + 10, lane + 20, lane + 30);
  int2x3 whole = int2x3(lane, 1, 2, lane + 20, 4, pc.n7);
  bool2x2 open = bool2x2(pc.n0, pc.n1, pc.n0, pc.n3);
  float2x2 third = WaveReadLaneAt(mine, pc.n2), across = QuadReadAcrossX(mine);
  int2x3 sum = WaveActiveSum(whole), flipped = ~whole;
  bool2x2 shut = !open;
  if (lane)
    return;
  results[0] = third[1][0];
  results[1] = sum[1][0];
  results[2] = flipped[1][2];
  results[3] = shut[0][0] + 2 * shut[0][1] + 4 * shut[1][0] + 8 * shut[1][1];
  results[4] = across[1][0];
}
