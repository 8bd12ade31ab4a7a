// dxc: -T ms_6_6 -E main -fspv-target-env=vulkan1.3
// A groupshared variable of the payload's type is not the payload.
// flags: --legalize-hlsl -O
// count 1: OpVariable \S+ TaskPayloadWorkgroupEXT
// has: %mine = OpVariable \S+ Workgroup
struct Batch { uint first; };
struct Corner { float4 place : SV_Position; };
groupshared Batch mine;

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, in payload Batch given, out vertices Corner corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  if (lane == 0)
    mine.first = 7;
  GroupMemoryBarrierWithGroupSync();
  corners[lane].place = given.first + mine.first;
  faces[0] = uint3(0, 1, 2);
}
