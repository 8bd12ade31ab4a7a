// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// glslang: -D -Od -e main
// count 4: OpImageQueryLod
// has: (?s)OpDPdxFine.*OpDPdyFine.*OpBranchConditional.*OpImageQueryLod
// lacks: OpSwitch
[[vk::binding(0)]] Texture2D day;
[[vk::binding(1)]] Texture2D nights[8];
[[vk::binding(2)]] SamplerState smooth;
[[vk::binding(3)]] SamplerState sharp;
float4 main(float2 uv : UV, nointerpolation uint hour : HOUR) : SV_Target {
  Texture2D sky = day;
  SamplerState filter = smooth;
  if (uv.x > 0.5) sky = nights[hour];
  if (uv.y > 0.5) filter = sharp;
  return sky.CalculateLevelOfDetail(filter, uv);
}
