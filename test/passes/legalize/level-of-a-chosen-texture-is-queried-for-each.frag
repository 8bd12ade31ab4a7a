// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// glslang: -D -Od -e main
// count 2: OpImageQueryLod
// lacks: (?s)(OpSwitch|OpBranchConditional).*OpImageQueryLod.*OpLabel
[[vk::binding(0)]] Texture2D day;
[[vk::binding(1)]] Texture2D night;
[[vk::binding(2)]] SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target {
  Texture2D sky = day;
  if (uv.x > 0.5) sky = night;
  return sky.CalculateLevelOfDetail(smooth, uv);
}
