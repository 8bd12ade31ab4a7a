// dxc: -T hs_6_6 -E main -fspv-target-env=vulkan1.3
// DXC copies the outputs into an OutputPatch member by member. They can be indexed where they are.
// flags: --legalize-hlsl -O
// lacks: OpVariable \S+ Function
// has: (?s)OpControlBarrier.*OpLoopMerge.*OpAccessChain \S+ %out_var_PLACE %\d+ %uint_1
struct Point { float3 place : PLACE; float2 uv : UV; };
struct Levels { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };

Levels levels(OutputPatch<Point, 16> points) {
  Levels result = (Levels)6;
  for (uint i = 0; i < 16; i++)
    result.edges[0] += points[i].place.y;
  return result;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(16)] [patchconstantfunc("levels")]
Point main(InputPatch<Point, 16> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
