// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// error: (?s)resource-unassigned.*'day'.*resource-unassigned.*'night'
float4 main() : SV_Target {
  Texture2D<float4> day, night;
  return day[uint2(0, 0)] + night[uint2(0, 0)];
}
