// dxc: -T ds_6_6 -E main -fspv-target-env=vulkan1.3
// The patch is copied once more on its way into the callee.
// flags: --legalize-hlsl -O
// lacks: OpVariable \S+ Function|OpLoad %_arr
struct Point { float3 place : PLACE; float2 uv : UV; };
struct Levels { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };

float3 at(const OutputPatch<Point, 16> patch, uint i) { return patch[i].place * patch[i].uv.x; }

[domain("quad")]
float4 main(Levels levels, float2 where : SV_DomainLocation, const OutputPatch<Point, 16> patch) : SV_Position {
  float3 sum = 0;
  for (uint i = 0; i < 16; i++)
    sum += at(patch, i) * where.x * levels.edges[i & 3];
  return float4(sum, 1);
}
