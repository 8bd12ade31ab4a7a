// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl -O
// lacks: OpSwitch
// writes: 0 0 20
// writes: 0 3 20
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(12, 1)]] Texture2D<float4> picture;
[[vk::binding(3, 2)]] SamplerState smooth;

[numthreads(2, 2, 1)] void main(uint3 place : SV_GroupThreadID, uint i : SV_GroupIndex) {
  Texture2D<float4> chosen = picture;
  if (i == 3) chosen = ResourceDescriptorHeap[12 + i];
  results[i] = chosen.CalculateLevelOfDetailUnclamped(smooth, place.xy * 0.5) * 10 + 0.5;
}
