// dxc: -T hs_6_6 -E main -fspv-target-env=vulkan1.3
// DXC reads the size into the base, and the height not at all.
// flags: --legalize-hlsl -O
// has: (?s)OpControlBarrier.*(%\w+) = OpAccessChain \S+ %out_var_HEIGHT %uint_1\n.*?(%\w+) = OpLoad %float \1\n.*OpStore \S+ \2\n
struct Given { float4 place : PLACE; };
struct Base { float4 place : PLACE; float height : HEIGHT; };
struct Made : Base { float size : SIZE; };
struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Levels levels(OutputPatch<Made, 3> patch) { return (Levels)patch[1].height; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("levels")]
Made main(InputPatch<Given, 3> patch, uint id : SV_OutputControlPointID) {
  Made made = (Made)1;
  made.height = patch[id].place.y;
  return made;
}
