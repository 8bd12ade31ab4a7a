// dxc: -T ps_6_8 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl --target-env=vulkan1.3
// flags: --legalize-hlsl -O --target-env=vulkan1.3
// lacks: OpImage(Sparse)?(Sample|Fetch).*[ |]Offset|ImplicitLod
// count 2: Gather .* Offset
Texture1DArray<float4> rows;
Texture2D<float4> picture, other;
Texture2DArray<float> shadows;
Texture3D<float4> volume;
SamplerState filter;
SamplerComparisonState less;

float4 main(float3 at : PLACE, nointerpolation int3 by : SHIFT) : SV_Target {
  uint status;
  int2 along = int2(by.x, 0);
  Texture2D<float4> chosen = picture;
  if (at.x > 0) chosen = other;
  float4 sum = rows.Sample(filter, at.xy, by.x);
  sum += chosen.SampleBias(filter, at.xy, at.z, along, 1, status);
  sum += picture.SampleGrad(filter, at.xy, at.yz, at.zx, along);
  sum += shadows.SampleCmp(less, at, at.x, along) + shadows.SampleCmpLevel(less, at, at.x, 2, along);
  sum += shadows.SampleCmpLevelZero(less, at, at.x, along);
  sum += volume.SampleLevel(filter, at, at.x, int3(1, by.y, by.z > 0 ? -8 : 7));
  sum += picture.Gather(filter, at.xy, by.xy) + shadows.GatherCmp(less, at, at.x, by.xy);
  return CheckAccessFullyMapped(status) ? sum : 0;
}
