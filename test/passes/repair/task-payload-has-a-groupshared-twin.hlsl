// dxc: -T as_6_6 -E main -fspv-target-env=vulkan1.3
// Only the variable that is dispatched is a payload, and nothing copies it.
// flags: --legalize-hlsl -O
// count 1: OpVariable \S+ TaskPayloadWorkgroupEXT
// has: %spare = OpVariable \S+ Workgroup
// lacks: OpLoad %Batch
struct Batch { uint clusters[32]; };
groupshared Batch batch;
groupshared Batch spare;

[numthreads(32, 1, 1)] void main(uint lane : SV_GroupIndex, uint group : SV_GroupID) {
  spare.clusters[lane] = lane * 3;
  GroupMemoryBarrierWithGroupSync();
  batch.clusters[lane] = spare.clusters[31 - lane];
  DispatchMesh(group > 2 && lane < 64 ? 32 : 1, 1, 1, batch);
}
