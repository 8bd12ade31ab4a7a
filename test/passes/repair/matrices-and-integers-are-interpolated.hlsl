// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// count 2: OpExtInst %v2float %\w+ InterpolateAt
// count 2: InterpolateAt
float4 main(float2x2 turn : TURN, nointerpolation int count : COUNT) : SV_Target {
  return (float4)EvaluateAttributeAtSample(turn, 1) * EvaluateAttributeCentroid(count);
}
