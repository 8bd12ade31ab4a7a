// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// A shortened row, single elements, and a matrix that is never loaded.
// flags: --legalize-hlsl -O
// writes: 0 0 7
// writes: 0 1 5
// writes: 0 2 526
// writes: 0 3 3
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(1, 1)]] StructuredBuffer<float2x2> frames;

float3 second_row(float4x4 m) { return ((float3x3)m)[1]; }

[numthreads(1, 1, 1)] void main() {
  float4x4 m = 0;
  m[1] = float4(pc.n5, pc.n6, pc.n7, 9);
  float1x1 one = pc.n5;
  int1x1 count = pc.n3;
  results[0] = second_row(m).z;
  results[1] = determinant(one);
  results[2] = (frames.Load(0) + frames.Load(pc.n2))[1][0] + 2;
  results[3] = (count++)._11;
}
