// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.1
// env: vulkan1.1
// flags: --legalize-hlsl -O --stop-after-rewrites=0
// flags: --legalize-hlsl -O --stop-after-rewrites=20
// count 3: OpImageSample
// has: InterpolateAtCentroid %in_var_PLACE
// count 2: OpGroupNonUniformQuadBroadcast
Texture2D<float4> picture;
SamplerState filter;

float4 tap(float2 place, int2 offset) { return picture.Sample(filter, EvaluateAttributeCentroid(place), offset); }

float4 main(float2 place : PLACE) : SV_Target {
  float4 sum = 0;
  for (int x = -1; x <= 1; x++)
    sum += tap(place, int2(x, 0));
  for (uint lane = 0; lane < 2; lane++)
    sum += QuadReadLaneAt(sum, lane);
  return sum;
}
