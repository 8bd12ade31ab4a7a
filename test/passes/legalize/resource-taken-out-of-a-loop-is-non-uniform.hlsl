// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// has: (?s)OpDecorate (%\w+) NonUniform.*OpImageFetch %v4float \1
Texture2D<float4> textures[];

float4 main(nointerpolation uint wanted : INDEX) : SV_Target {
  Texture2D<float4> chosen;
  for (;;) {
    uint first = WaveReadLaneFirst(wanted);
    if (first == wanted) { chosen = textures[first]; break; }
  }
  return chosen[uint2(0, 0)];
}
