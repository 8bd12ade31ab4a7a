// dxc: -T hs_6_6 -E main -fspv-target-env=vulkan1.3
// The outputs hold integers.
// flags: --legalize-hlsl -O
// has: (?s)OpControlBarrier.*%out_var_HIDDEN.*OpINotEqual
struct Given { float4 place : PLACE; };
struct Made { float4 place : PLACE; bool2 hidden : HIDDEN; };
struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Levels levels(OutputPatch<Made, 3> patch) { return (Levels)(patch[1].hidden.y ? 0.0 : 4.0); }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("levels")]
Made main(InputPatch<Given, 3> patch, uint id : SV_OutputControlPointID) {
  Made made = {patch[id].place, patch[id].place.zw < 0};
  return made;
}
